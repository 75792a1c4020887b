package dev.paceproof.load.plan;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The requests of one phase, made lazily and in order of arrival. A plan is used once, by one thread at a time. */
public interface RequestPlan extends AutoCloseable {
    /** The next request, or null after the last. It may read a file. */
    @Nullable
    PlannedRequest next();

    /**
     * The most requests in flight at this point of the phase; it never falls, and is at least 1. An event loop asks
     * while another thread may be in {@link #next}, so the answer must depend on the arguments alone.
     */
    int slots(long elapsedUs, long sentSoFar);

    /** How many requests it has in all, where that is known beforehand. */
    default OptionalLong size() {
        return OptionalLong.empty();
    }

    /** How many connections are worth opening before the clock starts. */
    int expectedConnections();

    /** No request leaves after this, from the phase's start. {@link Long#MAX_VALUE} when only the count ends it. */
    long lastDepartureUs();

    /** Whether the requests share prefixes on purpose, so that the engine's prefix cache must stay usable. */
    boolean sharesPrefixes();

    /** What was dropped, guessed or passed over in making its requests so far. */
    default List<String> notes() {
        return List.of();
    }

    @Override
    default void close() {}
}
