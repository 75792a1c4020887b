package dev.paceproof.load.dataset.table;

import dev.paceproof.evidence.input.InputException;
import org.jspecify.annotations.Nullable;

/** A cursor over a table, for one thread at a time. */
public interface Entries extends AutoCloseable {
    /** Null after the last. A row that is malformed is an {@link InputException}. */
    @Nullable
    Entry next();

    @Override
    void close();
}
