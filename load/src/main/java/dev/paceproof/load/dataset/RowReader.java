package dev.paceproof.load.dataset;

import org.jspecify.annotations.Nullable;

/** Reads a file's rows in order, or from a known offset, and puts the file and the line on every complaint. */
final class RowReader implements Rows {
    private final Source source;
    private final ByteCursor cursor;
    private double latestMs = Double.NEGATIVE_INFINITY;

    RowReader(Source source) {
        this.source = source;
        cursor = new ByteCursor(source.utf8());
        try {
            source.layout().skipHeader(cursor);
        } catch (BadRow e) {
            cursor.close();
            throw source.error(1, e);
        }
    }

    @Override
    public @Nullable Row next() {
        Row row = null;
        while (row == null && atRow()) {
            row = parse();
        }
        return row;
    }

    /** Moves to the next row's first byte; false at the file's end. */
    boolean atRow() {
        source.layout().skipGap(cursor);
        return cursor.peek() != ByteCursor.END;
    }

    void skipRow() {
        source.layout().skipRow(cursor);
    }

    long offset() {
        return cursor.offset();
    }

    int line() {
        return cursor.line();
    }

    /** Null for a row with nothing to send. */
    @Nullable
    Row rowAt(long offset, int line) {
        cursor.seek(offset, line);
        latestMs = Double.NEGATIVE_INFINITY;
        return parse();
    }

    private @Nullable Row parse() {
        long start = cursor.offset();
        int line = cursor.line();
        try {
            skipRow();
            Row row = source.layout().parse(cursor.textSince(start));
            Double atMs = row == null ? null : row.timestampMs();
            if (atMs != null) {
                if (atMs < latestMs) {
                    throw new BadRow("the timestamp is earlier than the one before it. Sort the rows by time.");
                }
                latestMs = atMs;
            }
            return row;
        } catch (BadRow e) {
            throw source.error(line, e);
        }
    }

    @Override
    public void close() {
        cursor.close();
    }
}
