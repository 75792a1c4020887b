package dev.paceproof.campaign.work;

import dev.paceproof.campaign.store.Submissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The two threads that move everything on: one for the quick gates, and one for all that needs the machine. */
public final class Workers implements AutoCloseable {
    private static final Duration IDLE = Duration.ofMillis(300);
    private static final Duration AFTER_FAULT = Duration.ofSeconds(5);

    private interface Step {
        boolean next() throws InterruptedException;
    }

    private final Workshop shop;
    private final List<Thread> threads = new ArrayList<>();

    public Workers(Workshop shop) {
        this.shop = shop;
    }

    boolean quickStep() throws InterruptedException {
        return new Stages(shop).next(false);
    }

    /** A round that is due goes before any build, or a stream of patches would keep all rounds off. */
    boolean heavyStep() throws InterruptedException {
        return new RoundStages(shop).next() || new Opening(shop).next() || new Stages(shop).next(true);
    }

    public void start() {
        threads.add(Thread.ofPlatform().daemon().name("gates").start(() -> repeat(this::quickStep)));
        threads.add(Thread.ofPlatform().daemon().name("machine").start(() -> repeat(this::heavyStep)));
    }

    public boolean alive() {
        return threads.stream().allMatch(Thread::isAlive);
    }

    private void repeat(Step step) {
        try {
            while (true) {
                Duration pause;
                try {
                    pause = step.next() ? Duration.ZERO : IDLE;
                } catch (Submissions.Stale e) {
                    pause = Duration.ZERO;
                } catch (RuntimeException e) {
                    Workshop.requireRunning();
                    shop.notes().accept("A worker met a fault, and will try again: " + e);
                    pause = AFTER_FAULT;
                }
                Thread.sleep(pause);
            }
        } catch (InterruptedException _) {
            // What was in hand is done again at the next start.
        }
    }

    /** Returns when their builds and engines have ended. */
    @Override
    public void close() {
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
}
