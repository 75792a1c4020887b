package dev.paceproof.load.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Traffic;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The intended arrival times of one phase. It has no end: the plan decides when to stop asking. */
public interface Schedule {
    /** The next arrival, from the phase's start. The first is 0, and none is earlier than the one before. */
    long nextArrivalUs();

    /**
     * The arrivals at the traffic's rate, which must be set.
     *
     * @param arrivals how many will be asked for, or null when a duration ends the phase
     */
    static Schedule atRate(Traffic traffic, @Nullable Integer arrivals, long seed) {
        double fromPerS = requireNonNull(traffic.ratePerS());
        Double toPerS = traffic.rampToRatePerS();
        double meanPerS = (fromPerS + requireNonNullElse(toPerS, fromPerS)) / 2;
        Long durationMs = traffic.durationMs();
        double byDurationS = durationMs == null ? Double.POSITIVE_INFINITY : durationMs / 1000.0;
        double byCountS = arrivals == null ? Double.POSITIVE_INFINITY : arrivals / meanPerS;
        // A count ends the phase at its last arrival, and a duration at the first one that is too late.
        long gaps = byCountS < byDurationS ? requireNonNull(arrivals) - 1L : (long) Math.ceil(byDurationS * meanPerS);
        Schedule steady = switch (traffic.arrivals()) {
            case CONSTANT -> new ConstantRate(fromPerS);
            case POISSON -> new RandomGaps(fromPerS, 1, gaps, seed);
            case BURSTY -> new RandomGaps(fromPerS, traffic.burstiness(), gaps, seed);
            case TRACE -> throw new IllegalArgumentException("A trace has no rate");
        };
        if (toPerS != null && traffic.rampShape() != null && arrivals != null) {
            return new SteppedRamp(steady, traffic.rampShape(), toPerS / fromPerS, arrivals);
        }
        return toPerS == null ? steady : new Ramp(steady, toPerS / fromPerS, Math.min(byDurationS, byCountS) * 1e6);
    }

    /** The arrivals of a trace, whose supplier gives the next row's time on any clock that never runs backwards. */
    static Schedule replay(DoubleSupplier timestampsMs, double speed) {
        return new Replay(timestampsMs, speed);
    }
}
