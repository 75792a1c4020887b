package dev.paceproof.load.dataset;

import dev.paceproof.load.dataset.row.Row;
import org.jspecify.annotations.Nullable;

/** A cursor over a dataset's rows, for one thread at a time. */
public interface Rows extends AutoCloseable {
    /**
     * The next row, even one that is passed over, or null after the last.
     *
     * @throws InputException for a row that is malformed
     */
    @Nullable
    Row next();

    @Override
    void close();
}
