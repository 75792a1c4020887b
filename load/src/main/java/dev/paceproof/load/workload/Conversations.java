package dev.paceproof.load.workload;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a phase's conversations come from. */
interface Conversations extends AutoCloseable {
    /** Null after the last. */
    @Nullable
    Conversation next();

    default List<String> notes() {
        return List.of();
    }

    @Override
    default void close() {}
}
