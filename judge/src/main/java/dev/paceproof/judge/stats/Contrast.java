package dev.paceproof.judge.stats;

import java.util.List;

/**
 * An estimated difference between two sides, with what a t-test needs of it. It is the general form of the mean that
 * {@link AnytimeInterval} describes, and its interval comes from the same e-value, with ν degrees of freedom:
 *
 * <pre>e(μ) = r^(−1/2) · ((1 + t²/ν) / (1 + t²/(νr)))^((ν+1)/2),   r = 1 + 4 · pairs</pre>
 *
 * <p>That is the Bayes factor of one coefficient of a normal linear model, whatever else the model fits.
 *
 * @param deviation of one pair's difference
 * @param pairs how many such differences the estimate is worth; not a whole number where the sides' counts differ
 * @param observations how many values were fitted
 * @param parameters how many means were fitted to them
 */
public record Contrast(double mean, double deviation, double pairs, double observations, int parameters) {
    /** Keeps a few values that agree by chance, or a coarse clock, from giving a needle of an interval. */
    private static final double SMALLEST_DEVIATION = 0.001;

    /** Values of both sides that were taken under like conditions. Neither array is empty. */
    public record Stratum(double[] first, double[] second) {
        double difference() {
            return AnytimeInterval.mean(first) - AnytimeInterval.mean(second);
        }

        /** The inverse of the difference's variance, in units of one value's. */
        double weight() {
            return first.length * (double) second.length / (first.length + second.length);
        }
    }

    /** The mean of one or more paired differences. */
    public static Contrast paired(double[] differences) {
        int n = differences.length;
        return new Contrast(
                AnytimeInterval.mean(differences), n < 2 ? 0 : AnytimeInterval.deviation(differences), n, n, 1);
    }

    /**
     * The first side less the second, fitted as one difference that holds in every stratum. Where the strata disagree,
     * that counts as scatter.
     */
    public static Contrast unpaired(List<Stratum> strata) {
        double weight = 0;
        double weighted = 0;
        int observations = 0;
        for (Stratum stratum : strata) {
            weight += stratum.weight();
            weighted += stratum.weight() * stratum.difference();
            observations += stratum.first.length + stratum.second.length;
        }
        double mean = weighted / weight;
        double squares = 0;
        for (Stratum stratum : strata) {
            double off = stratum.difference() - mean;
            squares += squares(stratum.first) + squares(stratum.second) + stratum.weight() * off * off;
        }
        int parameters = strata.size() + 1;
        return new Contrast(
                mean,
                Math.sqrt(2 * squares / Math.max(1, observations - parameters)),
                2 * weight,
                observations,
                parameters);
    }

    /** What so many times the data would give, if the mean and the scatter stayed as they are. */
    public Contrast scaled(double factor) {
        return new Contrast(mean, deviation, pairs * factor, observations * factor, parameters);
    }

    /**
     * Half the width of an interval that ever excludes the true difference with a chance of at most 1 / threshold,
     * however often it is looked at. It is infinite while there are too few values.
     */
    public double halfWidth(double threshold) {
        double freedom = observations - parameters;
        double r = 1 + 4 * pairs;
        double q = StrictMath.pow(threshold * Math.sqrt(r), 2 / (freedom + 1));
        if (freedom < 1 || q >= r) {
            return Double.POSITIVE_INFINITY;
        }
        return Math.sqrt(freedom * (q - 1) / (1 - q / r)) * Math.max(deviation, SMALLEST_DEVIATION) / Math.sqrt(pairs);
    }

    private static double squares(double[] values) {
        double mean = AnytimeInterval.mean(values);
        double sum = 0;
        for (double value : values) {
            sum += (value - mean) * (value - mean);
        }
        return sum;
    }
}
