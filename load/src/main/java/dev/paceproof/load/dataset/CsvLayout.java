package dev.paceproof.load.dataset;

import dev.paceproof.evidence.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table as spreadsheets save it. The header is the first line that names a column of prompts or of their lengths,
 * and the delimiter is the one that makes it do so.
 */
final class CsvLayout implements Layout {
    private static final int MOST_LINES_ABOVE_HEADER = 20;

    private final char delimiter;
    private final List<String> columns;
    private final int headerLine;
    private final RowFields fields;

    private CsvLayout(char delimiter, List<String> columns, int headerLine, RowFields fields) {
        this.delimiter = delimiter;
        this.columns = columns;
        this.headerLine = headerLine;
        this.fields = fields;
    }

    /** Null when the file has no such header. */
    static @Nullable CsvLayout find(ByteCursor cursor, RowFields fields) {
        for (int lines = 0; lines <= MOST_LINES_ABOVE_HEADER; lines++) {
            cursor.skipBlanksAnd("");
            long start = cursor.offset();
            cursor.skipToLineEnd();
            String line = cursor.textSince(start);
            CsvLayout best = null;
            for (char delimiter : ",;\t|".toCharArray()) {
                List<String> names = cells(line, delimiter);
                if (names != null
                        && names.stream().anyMatch(Field::namesPrompts)
                        && (best == null || names.size() > best.columns.size())) {
                    best = new CsvLayout(delimiter, names, cursor.line(), fields);
                }
            }
            if (best != null) {
                return best;
            }
        }
        return null;
    }

    int columnCount() {
        return columns.size();
    }

    @Override
    public void skipHeader(ByteCursor cursor) {
        while (cursor.line() <= headerLine && cursor.peek() != ByteCursor.END) {
            cursor.read();
        }
    }

    @Override
    public void skipGap(ByteCursor cursor) {
        while (cursor.peek() == '\n' || cursor.peek() == '\r' || cursor.peek() == 0x1a) {
            cursor.read();
        }
        cursor.skipByteOrderMarks();
    }

    @Override
    public void skipRow(ByteCursor cursor) {
        boolean mayOpenQuote = true;
        while (!ByteCursor.endsLine(cursor.peek())) {
            int next = cursor.read();
            if (next == '"' && mayOpenQuote) {
                do {
                    next = cursor.read();
                } while (next != '"' && next != ByteCursor.END);
            } else {
                mayOpenQuote = next == delimiter || (mayOpenQuote && next == ' ');
            }
        }
    }

    @Override
    public @Nullable Row parse(String text) {
        List<String> cells = cells(text, delimiter);
        if (cells == null) {
            throw new BadRow("a quote opens in this row and never closes. Close it, and double each quote in a cell.");
        }
        if (cells.stream().allMatch(String::isEmpty)
                || cells.equals(columns)
                || text.strip().equals("```")) {
            return null;
        }
        ObjectNode row = Json.MAPPER.createObjectNode();
        for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            if (cell.isEmpty()) {
                continue;
            }
            if (i >= columns.size()) {
                throw new BadRow("the row has %d cells and the header has %d. Put quotes around text that holds '%c'."
                        .formatted(cells.size(), columns.size(), delimiter));
            }
            if (row.replace(columns.get(i), row.stringNode(cell)) != null && Field.named(columns.get(i)) != null) {
                throw new BadRow("two columns are named \"%s\". Rename one.".formatted(columns.get(i)));
            }
        }
        return fields.row(row);
    }

    /** Null when a quote is left open. A quote in the middle of a cell, as in {@code 5" disk}, is text. */
    private static @Nullable List<String> cells(String text, char delimiter) {
        List<String> cells = new ArrayList<>();
        StringBuilder cell = new StringBuilder();
        boolean mayOpenQuote = true;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == '"' && mayOpenQuote) {
                int close = text.indexOf('"', at + 1);
                if (close < 0) {
                    return null;
                }
                boolean doubled = text.startsWith("\"", close + 1);
                cell.append(text, at + 1, doubled ? close + 1 : close);
                at = close;
                continue;
            }
            mayOpenQuote = next == delimiter || (mayOpenQuote && next == ' ');
            if (next == delimiter) {
                cells.add(finish(cell));
            } else {
                cell.append(next);
            }
        }
        cells.add(finish(cell));
        return cells;
    }

    private static String finish(StringBuilder cell) {
        String text = cell.toString().replace("\r\n", "\n").strip();
        cell.setLength(0);
        return text;
    }
}
