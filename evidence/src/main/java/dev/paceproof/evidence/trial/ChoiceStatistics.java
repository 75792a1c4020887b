package dev.paceproof.evidence.trial;

/**
 * How one answer's tokens differ from what the baseline's distributions lead one to expect. Each measure is a number
 * for the token emitted, less that number's expectation at its position.
 *
 * @param surprise the token's negative log-probability, expected under all that the request asked for
 * @param best whether it is the likeliest, expected likewise
 * @param tail whether its probability is under 1%, expected likewise
 * @param filtered whether the request's filters remove it, expected as if there were none
 * @param repeated whether the penalties count it as seen, expected as if there were none
 */
public record ChoiceStatistics(
        int tokens, Excess surprise, Excess best, Excess tail, Excess filtered, Excess repeated) {
    /** Over the answer's tokens. */
    public record Excess(double sum, double sumOfSquares) {}
}
