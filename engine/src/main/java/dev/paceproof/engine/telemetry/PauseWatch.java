package dev.paceproof.engine.telemetry;

import java.time.InstantSource;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Notices when this process stands still, by a thread that should wake often. */
final class PauseWatch {
    private static final long BEAT_NS = 100_000_000;

    /** A busy host or a collection of garbage holds a thread up for less than this. */
    private static final long SHORTEST_PAUSE_MS = 750;

    private final LongSupplier nanoTime;
    private final InstantSource wallClock;
    private boolean watching;
    private long lastNs;
    private long lastWallMs;
    private long pausedMs;
    private @Nullable Thread beating;

    PauseWatch(LongSupplier nanoTime, InstantSource wallClock) {
        this.nanoTime = nanoTime;
        this.wallClock = wallClock;
    }

    synchronized void begin() {
        beat();
        watching = true;
        beating = Thread.ofPlatform().daemon().name("pause-watch").start(() -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(BEAT_NS);
                beat();
            }
        });
    }

    synchronized void end() {
        beat();
        watching = false;
        if (beating != null) {
            beating.interrupt();
        }
    }

    synchronized long pausedMs() {
        return pausedMs;
    }

    /** The monotonic clock stands still in a suspend, which only the wall clock shows. */
    private synchronized void beat() {
        long nowNs = nanoTime.getAsLong();
        long nowWallMs = wallClock.millis();
        long gapMs = Math.max((nowNs - lastNs) / 1_000_000, nowWallMs - lastWallMs);
        if (watching && gapMs >= SHORTEST_PAUSE_MS) {
            pausedMs += gapMs;
        }
        lastNs = nowNs;
        lastWallMs = nowWallMs;
    }
}
