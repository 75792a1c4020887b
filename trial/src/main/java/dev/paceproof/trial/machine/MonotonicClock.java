package dev.paceproof.trial.machine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Elapsed time, and alarms on it. */
public interface MonotonicClock {
    MonotonicClock SYSTEM = new MonotonicClock() {
        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public Runnable schedule(long delayMs, Runnable task) {
            CompletableFuture<Boolean> due =
                    new CompletableFuture<Boolean>().completeOnTimeout(true, delayMs, TimeUnit.MILLISECONDS);
            var _ = due.thenRun(task);
            return () -> due.cancel(false);
        }
    };

    long nanoTime();

    /** Returns a way to cancel the task. */
    Runnable schedule(long delayMs, Runnable task);
}
