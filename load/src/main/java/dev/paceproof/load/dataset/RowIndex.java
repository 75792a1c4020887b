package dev.paceproof.load.dataset;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where rows start, found in one pass that parses none. It holds at most {@link #MAX_ROWS}: of a larger file it keeps
 * every second row, or every fourth, and so on, so that samples still come from all of it.
 */
final class RowIndex {
    static final int MAX_ROWS = 1 << 20;

    private long[] offsets = new long[64];
    private int[] lines = new int[64];
    private int size;

    RowIndex(Source source) {
        try (RowReader reader = new RowReader(source)) {
            long stride = 1;
            for (long row = 0; reader.atRow(); row++) {
                if (size == MAX_ROWS && row % stride == 0) {
                    halve();
                    stride *= 2;
                }
                if (row % stride == 0) {
                    add(reader.offset(), reader.line());
                }
                reader.skipRow();
            }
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

    @Nullable
    Row read(int row, RowReader reader) {
        return reader.rowAt(offsets[row], lines[row]);
    }
}
