package dev.paceproof.trial.loop;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A run's working time, and the alarm that cuts a block short when the budget ends. */
final class TimeBudget {
    private final LongSupplier nanoTime;
    private final long startNs;
    private final long spentBeforeMs;
    private final @Nullable Long limitMs;

    TimeBudget(@Nullable Long limitMs, long spentBeforeMs, LongSupplier nanoTime) {
        this.limitMs = limitMs;
        this.spentBeforeMs = spentBeforeMs;
        this.nanoTime = nanoTime;
        this.startNs = nanoTime.getAsLong();
    }

    long elapsedMs() {
        return spentBeforeMs + (nanoTime.getAsLong() - startNs) / 1_000_000;
    }

    long leftMs() {
        return limitMs == null ? Long.MAX_VALUE : limitMs - elapsedMs();
    }

    /** Interrupts the calling thread when the budget ends, unless the alarm has been closed. */
    Alarm arm() {
        return new Alarm(leftMs());
    }

    static final class Alarm implements AutoCloseable {
        private final Thread sleeper;
        private boolean closed;
        private boolean rang;

        private Alarm(long afterMs) {
            Thread owner = Thread.currentThread();
            sleeper = Thread.ofPlatform().daemon().name("time-budget").unstarted(() -> {
                try {
                    Thread.sleep(Math.max(0, afterMs));
                    ring(owner);
                } catch (InterruptedException _) {
                    // Closed in time.
                }
            });
            sleeper.start();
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
            sleeper.interrupt();
            if (rang) {
                Thread.interrupted();
            }
        }
    }
}
