package dev.paceproof.evidence.bench;

import dev.paceproof.evidence.spec.Traffic;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.OptionalDouble;

/**
 * Several loads in one run: the listed ones, or those that a search for the highest good one visits.
 *
 * @param loads for a search, the one that it starts from
 * @param sizedByLoad whether the number of requests grows with the load, because the user set none
 */
public record Sweep(Axis axis, List<Double> loads, boolean search, boolean sizedByLoad) {
    public static final int MAX_CONCURRENCY = 20_000;
    public static final double MAX_RATE_PER_S = 1e6;
    public static final int MAX_POINTS = 32;

    /** A search stops when the highest good load and the lowest bad one are this close. */
    private static final double PRECISION = 0.05;
    /** A search that finds no good rate gives up at this share of its first. */
    private static final double LOWEST_SHARE = 1.0 / 8;

    private static final int REQUESTS_PER_SLOT = 4;
    /** Long enough for a queue to build at a rate that the server cannot keep. */
    private static final int SECONDS_AT_A_RATE = 10;

    public enum Axis {
        CONCURRENCY,
        RATE;

        /** Such as "concurrency 8" or "2.5 requests/s". */
        public String describe(double load) {
            String number = BigDecimal.valueOf(load).stripTrailingZeros().toPlainString();
            return this == CONCURRENCY ? "concurrency " + number : number + " requests/s";
        }
    }

    /** A load that has been run, and whether it kept the ceilings. */
    public record Tried(double load, boolean kept) {}

    public Traffic traffic(Traffic base, double load) {
        boolean slots = axis == Axis.CONCURRENCY;
        Integer requests = base.requests();
        if (sizedByLoad && requests != null) {
            requests = Math.max(requests, (int) Math.ceil(load * (slots ? REQUESTS_PER_SLOT : SECONDS_AT_A_RATE)));
        }
        return new Traffic(
                requests,
                base.durationMs(),
                slots ? Integer.valueOf((int) load) : base.concurrency(),
                slots ? base.ratePerS() : Double.valueOf(load),
                base.arrivals(),
                base.burstiness(),
                null,
                null,
                base.traceSpeed());
    }

    /** The load to run next, or none. A search doubles or halves until it has a good and a bad load, then bisects. */
    public OptionalDouble next(List<Tried> tried, Traffic base) {
        if (!search || tried.isEmpty()) {
            return tried.size() < loads.size() ? OptionalDouble.of(loads.get(tried.size())) : OptionalDouble.empty();
        }
        double good = tried.stream()
                .filter(Tried::kept)
                .mapToDouble(Tried::load)
                .max()
                .orElse(0);
        double bad = tried.stream()
                .filter(load -> !load.kept())
                .mapToDouble(Tried::load)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
        double next = rounded(Double.isInfinite(bad) ? Math.min(2 * good, highest(base)) : (good + bad) / 2);
        boolean settled = next <= good
                || next >= bad
                || bad - good <= good * PRECISION
                || (axis == Axis.RATE && next < loads.getFirst() * LOWEST_SHARE);
        return settled || tried.size() == MAX_POINTS ? OptionalDouble.empty() : OptionalDouble.of(next);
    }

    /** A fixed number of requests cannot fill more slots than that, or stand for a rate that sends them in a second. */
    private double highest(Traffic base) {
        double limit = axis == Axis.CONCURRENCY ? MAX_CONCURRENCY : MAX_RATE_PER_S;
        Integer requests = base.requests();
        return sizedByLoad || requests == null ? limit : Math.min(limit, requests);
    }

    private double rounded(double load) {
        return axis == Axis.CONCURRENCY ? Math.floor(load) : new BigDecimal(load, new MathContext(3)).doubleValue();
    }
}
