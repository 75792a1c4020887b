package dev.paceproof.engine.launch;

import dev.paceproof.evidence.identity.CacheContent;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Telemetry;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** One launch of a side. Safe for several threads. */
public interface Engine extends AutoCloseable {
    URI url();

    /** URLs that must answer before the engine is asked for anything. */
    default List<URI> readyUrls() {
        return List.of();
    }

    /** Prometheus pages that stand in for the engine's own. */
    List<URI> metricsUrls();

    /**
     * Present once the engine has ended by itself, and never because Paceproof stopped it. A wrapper that exits while
     * its children serve is not an end. A death by signal reads as 128 plus the signal's number.
     */
    OptionalInt exitStatus();

    /** Throws if Paceproof has failed to keep this launch's log, connections or measurements. Nothing of it may be recorded then. */
    default void throwIfUnsupervised() {}

    /** What is known of a process that Paceproof started. The time is on the scale of {@link System#nanoTime}. */
    record Started(
            long atNs, long pid, Path cacheFolder, @Nullable CacheContent cache) {}

    /** Nothing for a URL. */
    Optional<Started> started();

    /** From the signal to stop until the tree and its GPU memory were gone; null before that, and for an engine that had died. */
    @Nullable
    Double unloadMs();

    /** Null until the peaks are frozen, and unless the launch is watched. */
    @Nullable
    ResourceLog resources();

    /** The whole tree as it is now, oldest first, with secrets masked. */
    List<ProcessIdentity> processes();

    /** With {@link #endTimed}, brackets the span over which {@link Telemetry#foreignCores} is measured. */
    void beginTimed();

    void endTimed();

    /**
     * What became of an engine while it was paused. Both figures are 0 where the host does not give them.
     *
     * @param cpuMs the CPU time that it used all the same
     * @param residentBytes its resident memory when it was paused
     * @param evictedBytes how much of that the system took away, for want of memory
     */
    record Pause(long cpuMs, long residentBytes, long evictedBytes) {
        public static final Pause NONE = new Pause(0, 0, 0);
    }

    /**
     * Keeps the whole tree from the CPU until {@link #resume} or {@link #stop}. A server that Paceproof did not launch is
     * left alone.
     *
     * @throws InputException if this host cannot pause it
     */
    default void pause() {}

    default Pause resume() {
        return Pause.NONE;
    }

    /** Ends the span over which peak memory counts, so that work which only one side does is left out. */
    void freezePeaks();

    /** Whether this launch began with a cold compile cache: an empty one, that no earlier launch had run on to its stop. */
    boolean cacheWasEmpty();

    /**
     * Ends the whole tree, and waits a bounded time for it and its GPU memory to go. Later calls return the same
     * telemetry. An interrupt does not cut it short, and is kept.
     */
    Telemetry stop();

    /** The last lines of output, without secrets or terminal controls. */
    String logTail();

    @Override
    default void close() {
        stop();
    }
}
