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

    /** @param lagMs null when the phase was over before the first tick */
    record Effort(ThreadTime time, @Nullable Summary lagMs) {}

    /** Guarded by the dispatcher. */
    int inFlight;

    private final ConnectionPool pool;
    private final Dispatcher dispatcher;
    private final Outbox outbox;
    private final Distribution lagMs = new Distribution();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private ThreadTime time = new ThreadTime(0, 0);
    private long tickDueNs;
    private boolean keepsIdle = true;

    Lane(ConnectionPool pool, Dispatcher dispatcher, Outbox outbox) {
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
        time = ThreadTime.now();
        scheduleTick();
    }

    private void scheduleTick() {
        tickDueNs = System.nanoTime() + TICK_NS;
        after(TICK_NS, this::tick);
    }

    private void tick() {
        long nowNs = System.nanoTime();
        lagMs.add(Math.max(0, nowNs - tickDueNs) / 1e6);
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
            time = ThreadTime.now().since(time);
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

    Effort awaitEffort() throws InterruptedException {
        pool.await(stopped, ChronoUnit.FOREVER.getDuration());
        return new Effort(time, lagMs.summary());
    }
}
