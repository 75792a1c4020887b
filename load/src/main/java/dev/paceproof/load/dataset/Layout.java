package dev.paceproof.load.dataset;

import org.jspecify.annotations.Nullable;

/** How one kind of file divides into rows. Finding a row is far cheaper than parsing it, so the two are apart. */
interface Layout {
    /** Moves a cursor at the file's start past whatever comes before the rows. */
    default void skipHeader(ByteCursor cursor) {}

    /** Moves past whatever stands between rows. */
    void skipGap(ByteCursor cursor);

    /** Moves from a row's first byte to just after its last. */
    void skipRow(ByteCursor cursor);

    /**
     * Null for a row that is well formed but holds nothing to send.
     *
     * @throws BadRow for any other
     */
    @Nullable
    Row parse(String text);
}
