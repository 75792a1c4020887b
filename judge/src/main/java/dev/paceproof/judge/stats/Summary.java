package dev.paceproof.judge.stats;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sample in eight numbers, with the sample standard deviation (null for one value) and linearly interpolated
 * percentiles.
 */
public record Summary(
        long n, double mean, double median, @Nullable Double stdev, double min, double max, double p90, double p99) {
    /** Of the values that were measured; null when none was. */
    public static @Nullable Summary of(Stream<@Nullable Double> values) {
        Distribution distribution = new Distribution();
        values.forEachOrdered(value -> {
            if (value != null) {
                distribution.add(value);
            }
        });
        return distribution.summary();
    }

    public static @Nullable Double medianOf(Stream<@Nullable Double> values) {
        Summary summary = of(values);
        return summary == null ? null : summary.median();
    }
}
