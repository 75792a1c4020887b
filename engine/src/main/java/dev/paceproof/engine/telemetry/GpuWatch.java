package dev.paceproof.engine.telemetry;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.host.Gpus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * GPU memory around one launch. It is counted for whole devices, above what they held before, because drivers do not
 * attribute memory to processes inside a container.
 */
public final class GpuWatch {
    /** A desktop's own use moves by about this much. */
    private static final long DRAINED_WITHIN_BYTES = 256L << 20;

    private static final long DRAIN_PAUSE_NS = 50_000_000;

    private final Gpus gpus;
    private final Duration drainLimit;
    private final List<Gpus.Device> before;
    private final AtomicLong peakBytes = new AtomicLong(-1);

    /** What others have taken or, below zero, given back while the engine was paused. */
    private volatile long othersBytes;

    private @Nullable List<Gpus.Device> whenPaused;

    /** Call before the engine starts. */
    public GpuWatch(Gpus gpus, Duration drainLimit) {
        this.gpus = gpus;
        this.drainLimit = drainLimit;
        this.before = gpus.devices();
    }

    synchronized void paused() {
        whenPaused = countsMemory() ? gpus.devices() : null;
    }

    synchronized void resuming() {
        if (whenPaused != null) {
            List<Gpus.Device> now = gpus.devices();
            if (now.size() == whenPaused.size()) {
                othersBytes = othersBytes + used(now) - used(whenPaused);
            }
            whenPaused = null;
        }
    }

    private boolean countsMemory() {
        return before.stream().anyMatch(device -> device.usedBytes() != null);
    }

    synchronized void sample() {
        if (countsMemory() && whenPaused == null) {
            List<Gpus.Device> now = gpus.devices();
            if (now.size() == before.size()) {
                peakBytes.accumulateAndGet(Math.max(0, used(now) - used(before) - othersBytes), Math::max);
            }
        }
    }

    int devicesBefore() {
        return before.size();
    }

    @Nullable
    Long peakBytes() {
        return peakBytes.get() < 0 ? null : peakBytes.get();
    }

    /** Waits until the memory is back where it began, or the limit has passed. Returns how many devices answer. */
    int drain() {
        if (before.isEmpty()) {
            return 0;
        }
        long start = System.nanoTime();
        boolean interrupted = false;
        List<Gpus.Device> now = gpus.devices();
        while (used(now) > used(before) + othersBytes + DRAINED_WITHIN_BYTES
                && System.nanoTime() - start < drainLimit.toNanos()) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(DRAIN_PAUSE_NS);
            now = gpus.devices();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return now.size();
    }

    private static long used(List<Gpus.Device> devices) {
        return devices.stream()
                .mapToLong(device -> requireNonNullElse(device.usedBytes(), 0L))
                .sum();
    }
}
