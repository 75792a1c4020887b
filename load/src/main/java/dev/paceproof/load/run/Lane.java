package dev.paceproof.load.run;

import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.load.http.ConnectionPool;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One event loop's share of a phase. A timer ticks on it to enforce deadlines, and to see how late the loop runs. */
final class Lane {
    private static final long TICK_NS = 10_000_000;
    private static final long CLOSE_WAIT_S = 5;

    /** What one loop has spent on a phase, over all its slices. */
    static final class Effort {
        private final Distribution lagMs = new Distribution();
        private ThreadTime time = new ThreadTime(0, 0);

        ThreadTime time() {
            return time;
        }

        /** Null when the phase was over before the first tick. */
        @Nullable
        Summary lagMs() {
            return lagMs.summary();
        }
    }

    /** Guarded by the dispatcher. */
    int inFlight;

    private final ConnectionPool pool;
    private final Dispatcher dispatcher;
    private final Outbox outbox;
    private final Effort effort;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private ThreadTime timeAtStart = new ThreadTime(0, 0);
    private long tickDueNs;
    private boolean keepsIdle = true;

    Lane(ConnectionPool pool, Dispatcher dispatcher, Outbox outbox, Effort effort) {
        this.effort = effort;
        this.pool = pool;
        this.dispatcher = dispatcher;
        this.outbox = outbox;
        outbox.watch(pool);
    }

    void openAhead(int connections) throws InterruptedException {
        CountDownLatch opened = new CountDownLatch(1);
        pool.loop().execute(() -> pool.openAhead(connections, opened::countDown));
        pool.await(opened, ChronoUnit.FOREVER.getDuration());
    }

    /** Runs on the lane's loop. */
    void start() {
        timeAtStart = ThreadTime.now();
        scheduleTick();
    }

    private void scheduleTick() {
        tickDueNs = System.nanoTime() + TICK_NS;
        after(TICK_NS, this::tick);
    }

    private void tick() {
        long nowNs = System.nanoTime();
        effort.lagMs.add(Math.max(0, nowNs - tickDueNs) / 1e6);
        scheduleTick();
        pool.sweep(nowNs);
        // Slots can grow with time, and the outbox may have drained.
        dispatcher.pump(this);
    }

    void send(Flight flight, byte[] request) {
        pool.send(
                request,
                flight,
                (nowNs, failure) -> guarded(() -> {
                    flight.answer().finish(nowNs, failure);
                    dispatcher.ended(this, flight, nowNs);
                }));
    }

    /** Called under the dispatcher's lock. */
    void keepNoneIdle() {
        if (keepsIdle) {
            keepsIdle = false;
            execute(pool::keepNoneIdle);
        }
    }

    void execute(Runnable task) {
        pool.loop().execute(() -> guarded(task));
    }

    void after(long delayNs, Runnable task) {
        pool.loop().schedule(() -> guarded(task), delayNs);
    }

    /** A loop would only log what a task throws, and the phase would hang. */
    private void guarded(Runnable task) {
        try {
            if (stopped.getCount() > 0) {
                task.run();
            }
        } catch (RuntimeException | Error e) {
            outbox.fail(e);
        }
    }

    void close() {
        pool.loop().execute(() -> {
            effort.time = effort.time.plus(ThreadTime.now().since(timeAtStart));
            stopped.countDown();
        });
        pool.close();
        pool.loop().execute(closed::countDown);
    }

    /** After a failure, stopping the engine may need the very files and memory that the connections hold. */
    void awaitClosed() {
        try {
            boolean _ = closed.await(CLOSE_WAIT_S, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The lane's {@link Effort} may be read once this has returned. */
    void awaitEffort() throws InterruptedException {
        pool.await(stopped, ChronoUnit.FOREVER.getDuration());
    }
}
