package dev.paceproof.load.run;

import dev.paceproof.load.dialect.RequestEncoder;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import java.time.Duration;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads the plan and encodes its requests a bounded way ahead, on a thread of its own. One thread at a time takes. */
final class Feed {
    private static final int LEAST_AHEAD = 2048;
    private static final long MAX_AHEAD_BYTES = 32 << 20;
    /** How long the start waits for more than the first wave of requests, and how long for that wave itself. */
    private static final long FILL_NS = 300_000_000;

    private static final long FIRST_WAVE_NS = 10_000_000_000L;
    private static final Duration STOP_WAIT = Duration.ofSeconds(1);

    record Ready(PlannedRequest planned, byte[] bytes) {}

    private final RequestPlan plan;
    private final RequestEncoder encoder;
    private final Outbox outbox;
    private final int wave;
    private final int maxAhead;
    private final ConcurrentLinkedQueue<Ready> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger ahead = new AtomicInteger();
    private final AtomicLong aheadBytes = new AtomicLong();
    private final Thread thread =
            Thread.ofPlatform().daemon().name("paceproof-feed").unstarted(this::fill);
    private Runnable onMore = () -> {};
    private volatile boolean awaited;
    private volatile boolean inUse;
    private volatile boolean resting;
    private volatile boolean ended;
    private volatile boolean stopped;

    Feed(RequestPlan plan, RequestEncoder encoder, int wave, Outbox outbox) {
        this.plan = plan;
        this.encoder = encoder;
        this.outbox = outbox;
        this.wave = wave;
        this.maxAhead = Math.max(LEAST_AHEAD, 2 * wave);
    }

    /** @param onMore runs when {@link #peek} found nothing, and would now find something or the end */
    void start(Runnable onMore) {
        this.onMore = onMore;
        thread.start();
    }

    void awaitFirstWave() throws InterruptedException {
        long startNs = System.nanoTime();
        while (!ended && !resting) {
            outbox.throwIfFailed();
            int ready = ahead.get();
            if (ready > 0 && System.nanoTime() - startNs > (ready >= wave ? FILL_NS : FIRST_WAVE_NS)) {
                return;
            }
            thread.join(1);
        }
    }

    private void fill() {
        BackgroundThrottle throttle = new BackgroundThrottle(wave >= Phase.CROWD);
        try {
            while (!stopped) {
                PlannedRequest planned = plan.next();
                if (planned == null) {
                    break;
                }
                Ready ready = new Ready(planned, encoder.encode(planned));
                ahead.incrementAndGet();
                aheadBytes.addAndGet(ready.bytes().length);
                queue.add(ready);
                announce();
                if (ahead.get() >= maxAhead || aheadBytes.get() >= MAX_AHEAD_BYTES) {
                    rest();
                } else if (inUse && ahead.get() > maxAhead / 3) {
                    throttle.restIfDue();
                }
            }

            ended = true;
            announce();
        } catch (RuntimeException | Error e) {
            outbox.fail(e);
        }
    }

    private void announce() {
        if (awaited) {
            awaited = false;
            onMore.run();
        }
    }

    private void rest() {
        resting = true;
        while (!stopped && !runningLow()) {
            LockSupport.park(this);
        }
        resting = false;
    }

    /** Topping up a little at a time keeps each turn of this thread short, where it shares a core with a loop. */
    private boolean runningLow() {
        return ahead.get() <= maxAhead - LEAST_AHEAD / 8 && aheadBytes.get() <= MAX_AHEAD_BYTES * 7 / 8;
    }

    @Nullable
    Ready peek() {
        Ready next = queue.peek();
        if (next != null) {
            return next;
        }
        awaited = true;
        return queue.peek();
    }

    void remove() {
        inUse = true;
        aheadBytes.addAndGet(-queue.remove().bytes().length);
        ahead.decrementAndGet();
        if (resting && runningLow()) {
            LockSupport.unpark(thread);
        }
    }

    boolean exhausted() {
        return ended && queue.isEmpty();
    }

    /** Waits briefly for the thread to let go of the plan, which the caller is about to close. */
    void stop() {
        stopped = true;

        // An interrupt could close a file that later plans share.
        LockSupport.unpark(thread);
        try {
            thread.join(STOP_WAIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
