package dev.paceproof.load.run;

import dev.paceproof.load.http.ConnectionPool;
import java.util.ArrayList;
import java.util.List;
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
    private final List<ConnectionPool> pools = new ArrayList<>();
    private volatile boolean finished;
    private volatile @Nullable Throwable failure;

    /** A failure of the client on this pool's loop ends the phase. Called by the owner. */
    void watch(ConnectionPool pool) {
        pools.add(pool);
    }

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
            // After the poll, so that a request which the client's own failure broke is never handed over.
            pools.forEach(ConnectionPool::throwIfClientFailed);
            if (flight != null) {
                bytes.addAndGet(-flight.weightBytes());
                return flight;
            }
            throwIfFailed();
            if (last) {
                return null;
            }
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
