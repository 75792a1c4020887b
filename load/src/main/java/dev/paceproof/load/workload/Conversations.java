package dev.paceproof.load.workload;

import org.jspecify.annotations.Nullable;

/** Where a phase's conversations come from. */
interface Conversations extends AutoCloseable {
    /** Null after the last. */
    @Nullable
    Conversation next();

    @Override
    default void close() {}
}
