package dev.paceproof.load.schedule;

import static java.util.Objects.requireNonNull;

import dev.paceproof.core.spec.Traffic;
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
        Schedule steady = switch (traffic.arrivals()) {
            case CONSTANT -> new ConstantRate(fromPerS);
            case POISSON -> new RandomGaps(fromPerS, 1, arrivals, seed);
            case BURSTY -> new RandomGaps(fromPerS, traffic.burstiness(), arrivals, seed);
            case TRACE -> throw new IllegalArgumentException("A trace has no rate");
        };
        Double toPerS = traffic.rampToRatePerS();
        if (toPerS == null) {
            return steady;
        }
        Long durationMs = traffic.durationMs();
        double byDurationS = durationMs == null ? Double.POSITIVE_INFINITY : durationMs / 1000.0;
        double byCountS = arrivals == null ? Double.POSITIVE_INFINITY : 2.0 * arrivals / (fromPerS + toPerS);
        return new Ramp(steady, toPerS / fromPerS, Math.min(byDurationS, byCountS) * 1e6);
    }

    /** The arrivals of a trace, whose supplier gives the next row's time on any clock that never runs backwards. */
    static Schedule replay(DoubleSupplier timestampsMs, double speed) {
        return new Replay(timestampsMs, speed);
    }
}
