package dev.paceproof.trial.loop;

import dev.paceproof.trial.machine.MonotonicClock;
import org.jspecify.annotations.Nullable;

/** A run's working time, and the alarm that cuts a block short when the budget ends. */
final class TimeBudget {
    private final MonotonicClock clock;
    private final long startNs;
    private final long spentBeforeMs;
    private final @Nullable Long limitMs;

    TimeBudget(@Nullable Long limitMs, long spentBeforeMs, MonotonicClock clock) {
        this.limitMs = limitMs;
        this.spentBeforeMs = spentBeforeMs;
        this.clock = clock;
        this.startNs = clock.nanoTime();
    }

    long elapsedMs() {
        return spentBeforeMs + (clock.nanoTime() - startNs) / 1_000_000;
    }

    long leftMs() {
        return limitMs == null ? Long.MAX_VALUE : limitMs - elapsedMs();
    }

    /** Interrupts the calling thread when the budget ends, unless the alarm has been closed. */
    Alarm arm() {
        return new Alarm(clock, leftMs());
    }

    static final class Alarm implements AutoCloseable {
        private final Runnable cancel;
        private boolean closed;
        private boolean rang;

        private Alarm(MonotonicClock clock, long afterMs) {
            Thread owner = Thread.currentThread();
            cancel = clock.schedule(Math.max(0, afterMs), () -> ring(owner));
        }

        private synchronized void ring(Thread owner) {
            if (!closed) {
                rang = true;
                owner.interrupt();
            }
        }

        synchronized boolean rang() {
            return rang;
        }

        /** Clears the alarm's own interrupt, which would otherwise break the writing of the evidence. */
        @Override
        public synchronized void close() {
            closed = true;
            cancel.run();
            if (rang) {
                Thread.interrupted();
            }
        }
    }
}
