package dev.paceproof.core.trial;

/** Both sides' answers to one prompt of an earlier or the same block, scored on the baseline. */
public record AnswerScore(int block, Phase phase, long index, Scored baseline, Scored candidate) {

    /**
     * One answer's score.
     *
     * @param margins at each position, the log-probability of the baseline's best token minus that of the token
     *     emitted; a lower bound where that token was too unlikely to be listed
     * @param recount the length of the answer's text by the baseline's tokenizer
     */
    public record Scored(double[] margins, int recount) {}
}
