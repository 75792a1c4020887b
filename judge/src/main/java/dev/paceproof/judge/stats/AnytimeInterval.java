package dev.paceproof.judge.stats;

import java.util.List;
import java.util.Optional;

/**
 * A 95% interval for a mean that stays valid however often it is looked at.
 *
 * <p>With t the usual statistic against μ, ν = n − 1 and r = 1 + 4n, the evidence against μ is
 *
 * <pre>e(μ) = r^(−1/2) · ((1 + t²/ν) / (1 + t²/(νr)))^(n/2)</pre>
 *
 * <p>This is the Bayes factor of a t-test with a normal prior on the effect size. Under the true μ, by Ville's
 * inequality, it ever reaches 20 with a chance of at most 5%. The interval is every μ with e(μ) below 20. Since e
 * never exceeds r^(ν/2), the interval is unbounded through n = 3.
 */
public record AnytimeInterval(double low, double high) {
    private static final double THRESHOLD = 20;

    /** Keeps a few values that agree by chance, or a coarse clock, from giving a needle of an interval. */
    private static final double SMALLEST_DEVIATION = 0.001;

    /** Nothing while the interval is unbounded. */
    public static Optional<AnytimeInterval> of(double[] values) {
        return of(values, 1);
    }

    /** One of several intervals that hold together: each gets an equal part of the 5%. */
    public static Optional<AnytimeInterval> of(double[] values, int rivals) {
        return values.length < 2
                ? Optional.empty()
                : of(values.length, mean(values), deviation(values), THRESHOLD * rivals);
    }

    public static Optional<AnytimeInterval> of(int n, double mean, double deviation) {
        return of(n, mean, deviation, THRESHOLD);
    }

    private static Optional<AnytimeInterval> of(int n, double mean, double deviation, double threshold) {
        double r = 1 + 4.0 * n;
        double q = StrictMath.pow(threshold * Math.sqrt(r), 2.0 / n);
        if (q >= r) {
            return Optional.empty();
        }
        double t = Math.sqrt((n - 1) * (q - 1) / (1 - q / r));
        double halfWidth = t * Math.max(deviation, SMALLEST_DEVIATION) / Math.sqrt(n);
        return Optional.of(new AnytimeInterval(mean - halfWidth, mean + halfWidth));
    }

    public static double mean(double[] values) {
        double sum = 0;
        for (double value : values) {
            sum += value;
        }
        return sum / values.length;
    }

    /** The sample standard deviation of two values or more. */
    public static double deviation(double[] values) {
        double mean = mean(values);
        double squares = 0;
        for (double value : values) {
            squares += (value - mean) * (value - mean);
        }
        return Math.sqrt(squares / (values.length - 1));
    }

    /** An interval of logarithms as one of factors. */
    public List<Double> factors() {
        return List.of(StrictMath.exp(low), StrictMath.exp(high));
    }
}
