package dev.paceproof.load.dataset.table;

import java.util.Arrays;

/**
 * Where rows start, found in one pass that parses none. It holds at most {@link Table#MAX_SAMPLED_ROWS}: of a larger file it keeps
 * every second row, or every fourth, and so on, so that samples still come from all of it.
 */
final class RowIndex {

    private long[] offsets = new long[64];
    private int[] lines = new int[64];
    private int size;

    private long stride = 1;

    /** The cursor stands after the file's header. */
    RowIndex(ByteCursor cursor, Layout layout) {
        layout.skipGap(cursor);
        for (long row = 0; cursor.peek() != ByteCursor.END; row++) {
            if (size == Table.MAX_SAMPLED_ROWS && row % stride == 0) {
                halve();
                stride *= 2;
            }
            if (row % stride == 0) {
                add(cursor.offset(), cursor.line());
            }
            layout.skipRow(cursor);
            layout.skipGap(cursor);
        }
    }

    private void add(long offset, int line) {
        if (size == offsets.length) {
            offsets = Arrays.copyOf(offsets, size * 2);
            lines = Arrays.copyOf(lines, size * 2);
        }
        offsets[size] = offset;
        lines[size++] = line;
    }

    private void halve() {
        size /= 2;
        for (int i = 0; i < size; i++) {
            offsets[i] = offsets[2 * i];
            lines[i] = lines[2 * i];
        }
    }

    int size() {
        return size;
    }

    boolean thinned() {
        return stride > 1;
    }

    void seek(ByteCursor cursor, int row) {
        cursor.seek(offsets[row], lines[row]);
    }
}
