package dev.paceproof.campaign.work;

import dev.paceproof.engine.launch.LocalLauncher;
import java.time.Duration;
import java.util.List;

/** Ends threads that have builds and engines to clear away. */
public final class Threads {
    private Threads() {}

    public static void stop(List<Thread> threads) {
        threads.forEach(Thread::interrupt);
        try {
            for (Thread thread : threads) {
                // A library may swallow an interrupt.
                while (!thread.join(Duration.ofSeconds(2))) {
                    thread.interrupt();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Stopping can surface as any failure, and must not count as one. */
    public static void requireRunning() throws InterruptedException {
        if (Thread.interrupted() || LocalLauncher.shuttingDown()) {
            throw new InterruptedException();
        }
    }
}
