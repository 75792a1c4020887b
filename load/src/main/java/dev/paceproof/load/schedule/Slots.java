package dev.paceproof.load.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.spec.Traffic;

/** How many requests may be in flight. A ramp gives each number of slots an equal part of the phase. */
public final class Slots {
    private static final int MOST_CONNECTIONS_ON_A_GUESS = 256;

    private final Traffic traffic;

    public Slots(Traffic traffic) {
        this.traffic = traffic;
    }

    public int at(long elapsedUs, long sentSoFar) {
        int from = requireNonNullElse(traffic.concurrency(), traffic.scheduled() ? Integer.MAX_VALUE : 1);
        Integer to = traffic.rampToConcurrency();
        if (to == null || to <= from) {
            return from;
        }
        Integer requests = traffic.requests();
        Long durationMs = traffic.durationMs();
        double done = Math.max(
                requests == null ? 0 : (double) sentSoFar / requests,
                durationMs == null ? 0 : elapsedUs / 1000.0 / durationMs);
        return (int) Math.min(to, from + done * (to - from + 1));
    }

    /** The most that will be in flight. Under a schedule that depends on the server: the guess is a second's worth. */
    public int expectedPeak() {
        int peak =
                Math.min(at(Long.MAX_VALUE, Long.MAX_VALUE), requireNonNullElse(traffic.requests(), Integer.MAX_VALUE));
        if (traffic.scheduled()) {
            double ratePerS = Math.max(
                    requireNonNullElse(traffic.ratePerS(), 8.0), requireNonNullElse(traffic.rampToRatePerS(), 0.0));
            peak = Math.min(peak, (int) Math.min(Math.ceil(ratePerS), MOST_CONNECTIONS_ON_A_GUESS));
        }
        return Math.max(1, peak);
    }
}
