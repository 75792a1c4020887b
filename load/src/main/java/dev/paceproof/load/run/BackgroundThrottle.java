package dev.paceproof.load.run;

import java.util.concurrent.locks.LockSupport;

/**
 * Spreads out one thread's work while it has time to spare. When hundreds of streams end together, recording them and
 * making the next at full speed would take a shared core from the loop just as their first tokens come in.
 */
final class BackgroundThrottle {
    private static final long WORK_NS = 200_000;
    private static final long REST_NS = 1_500_000;

    private final boolean needed;
    private long restedNs = System.nanoTime();

    BackgroundThrottle(boolean needed) {
        this.needed = needed;
    }

    void restIfDue() {
        if (needed && System.nanoTime() - restedNs > WORK_NS) {
            LockSupport.parkNanos(REST_NS);
            restedNs = System.nanoTime();
        }
    }
}
