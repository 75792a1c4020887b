package dev.paceproof.load.dataset.table;

import tools.jackson.databind.JsonNode;

/** How one kind of file divides into rows. Finding a row is far cheaper than parsing it, so the two are apart. */
interface Layout {
    /** Such as "CSV". */
    String name();

    /** Moves a cursor at the file's start past whatever comes before the rows. */
    default void skipHeader(ByteCursor cursor) {}

    /** Moves past whatever stands between rows. */
    void skipGap(ByteCursor cursor);

    /** Moves from a row's first byte to just after its last. */
    void skipRow(ByteCursor cursor);

    /**
     * A missing node for a line that is no row, such as an empty one.
     *
     * @throws BadRow for one that is malformed
     */
    JsonNode parse(String text);
}
