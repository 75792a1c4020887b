package dev.paceproof.core.stats;

import org.jspecify.annotations.Nullable;

/**
 * A sample in eight numbers, with the sample standard deviation (null for one value) and linearly interpolated
 * percentiles.
 */
public record Summary(
        long n, double mean, double median, @Nullable Double stdev, double min, double max, double p90, double p99) {}
