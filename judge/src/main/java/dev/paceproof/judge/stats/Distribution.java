package dev.paceproof.judge.stats;

import java.util.Arrays;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Collects non-negative values in bounded memory.
 *
 * <p>The count, mean, deviation and extremes are always exact. Percentiles are exact up to {@link #EXACT_LIMIT}
 * values; beyond that they come from a histogram, good to 0.01% or to a thousandth of the unit, whichever is more.
 * Not thread-safe.
 */
public final class Distribution {
    public static final int EXACT_LIMIT = 1 << 18;
    private static final double STEPS_PER_UNIT = 1000;

    private double[] values = new double[16];
    private @Nullable Histogram histogram;
    private long count;
    private double min = Double.POSITIVE_INFINITY;
    private double max;
    // Sums are taken around the first value, which keeps the variance accurate without a division for each value.
    private double origin;
    private double sum;
    private double sumOfSquares;

    public void add(double value) {
        add(value, 1);
    }

    /** Adds the same value many times, at the cost of one once past the exact limit. */
    public void add(double value, long times) {
        if (times <= 0) {
            return;
        }
        if (count == 0) {
            origin = value;
        }
        double offset = value - origin;
        sum += offset * times;
        sumOfSquares += offset * offset * times;
        if (value < min) {
            min = value;
        }
        if (value > max) {
            max = value;
        }
        if (count + times <= EXACT_LIMIT) {
            keep(value, (int) times);
        } else {
            (histogram != null ? histogram : spill()).recordValueWithCount(steps(value), times);
        }
        count += times;
    }

    private void keep(double value, int times) {
        int end = (int) count + times;
        if (end > values.length) {
            values = Arrays.copyOf(values, Math.min(EXACT_LIMIT, 2 * end));
        }
        Arrays.fill(values, (int) count, end, value);
    }

    private Histogram spill() {
        Histogram buckets = new Histogram(4);
        for (int i = 0; i < count; i++) {
            buckets.recordValue(steps(values[i]));
        }
        values = new double[0];
        histogram = buckets;
        return buckets;
    }

    private static long steps(double value) {
        return Math.max(0, (long) (value * STEPS_PER_UNIT + 0.5));
    }

    public long count() {
        return count;
    }

    public long countAbove(double limit) {
        if (histogram != null) {
            return max <= limit ? 0 : count - histogram.getCountBetweenValues(0, steps(limit));
        }
        return Arrays.stream(values, 0, (int) count)
                .filter(value -> value > limit)
                .count();
    }

    /** The values at these percentiles, each from 0 to 100. There must be at least one value. */
    public double[] percentiles(double... percents) {
        Histogram buckets = histogram;
        if (buckets != null) {
            return Arrays.stream(percents)
                    .map(percent -> Math.clamp(buckets.getValueAtPercentile(percent) / STEPS_PER_UNIT, min, max))
                    .toArray();
        }
        Arrays.sort(values, 0, (int) count);
        return Arrays.stream(percents).map(this::interpolate).toArray();
    }

    private double interpolate(double percent) {
        double position = percent / 100 * (count - 1);
        int below = (int) position;
        int above = (int) Math.min(below + 1L, count - 1);
        return values[below] + (position - below) * (values[above] - values[below]);
    }

    /** Null when there are no values: what was not measured is never 0. */
    public @Nullable Summary summary() {
        if (count == 0) {
            return null;
        }
        double[] at = percentiles(50, 90, 99);
        Double stdev = count < 2 ? null : Math.sqrt(Math.max(0, (sumOfSquares - sum * sum / count) / (count - 1)));
        return new Summary(count, origin + sum / count, at[0], stdev, min, max, at[1], at[2]);
    }
}
