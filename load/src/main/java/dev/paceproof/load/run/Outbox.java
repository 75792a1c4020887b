package dev.paceproof.load.run;

import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Carries ended requests, or a failure, to the thread that made it. That thread looks in every few milliseconds, so
 * that an event loop seldom has to wake it.
 */
final class Outbox {
    static final long MAX_BYTES = 32 << 20;
    private static final long WAKE_BYTES = 1 << 20;
    private static final long NAP_NS = 10_000_000;

    private final Thread owner = Thread.currentThread();
    private final ConcurrentLinkedQueue<Flight> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean finished;
    private volatile @Nullable Throwable failure;

    void add(Flight flight) {
        long before = bytes.getAndAdd(flight.weightBytes());
        queue.add(flight);
        if (before < WAKE_BYTES && before + flight.weightBytes() >= WAKE_BYTES) {
            LockSupport.unpark(owner);
        }
    }

    /** While it is, no new request may leave. */
    boolean full() {
        return bytes.get() >= MAX_BYTES;
    }

    boolean hasTimeToSpare() {
        return !finished && bytes.get() < MAX_BYTES / 3;
    }

    void finish() {
        finished = true;
        LockSupport.unpark(owner);
    }

    void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        LockSupport.unpark(owner);
    }

    /** Null after the last. */
    @Nullable
    Flight take() throws InterruptedException {
        while (true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            boolean last = finished;
            Flight flight = queue.poll();
            if (flight != null) {
                bytes.addAndGet(-flight.weightBytes());
                return flight;
            }
            if (last) {
                return null;
            }
            throwIfFailed();
            LockSupport.parkNanos(this, NAP_NS);
        }
    }

    boolean failed() {
        return failure != null;
    }

    void throwIfFailed() {
        if (failure instanceof RuntimeException thrown) {
            throw thrown;
        }
        if (failure instanceof Error thrown) {
            throw thrown;
        }
    }
}
