package dev.paceproof.load.dataset.table;

import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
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
    private final CSVFormat format;

    private CsvLayout(char delimiter, List<String> columns, int headerLine) {
        this.delimiter = delimiter;
        this.columns = columns;
        this.headerLine = headerLine;
        format = format(delimiter);
    }

    /** Null when the file has no such header. */
    static @Nullable CsvLayout find(ByteCursor cursor, Predicate<String> namesPrompts) {
        for (int lines = 0; lines <= MOST_LINES_ABOVE_HEADER; lines++) {
            cursor.skipBlanksAnd("");
            long start = cursor.offset();
            cursor.skipToLineEnd();
            String line = cursor.textSince(start);
            CsvLayout best = null;
            for (char delimiter : ",;\t|".toCharArray()) {
                List<String> names = cells(line, format(delimiter));
                if (names != null
                        && names.stream().anyMatch(namesPrompts)
                        && (best == null || names.size() > best.columns.size())) {
                    best = new CsvLayout(delimiter, names, cursor.line());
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

    /** The index of a large file needs only the ends of rows, which is a tenth of the work of parsing them. */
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
    public String name() {
        return "CSV";
    }

    @Override
    public JsonNode parse(String text) {
        List<String> cells = cells(text, format);
        if (cells == null) {
            throw new BadRow("a quote opens in this row and never closes. Close it, and double each quote in a cell.");
        }
        if (cells.stream().allMatch(String::isEmpty)
                || cells.equals(columns)
                || text.strip().equals("```")) {
            return MissingNode.getInstance();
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
            // A second column of one name keeps its own place, so that whoever reads the row can refuse it or name it.
            row.put(row.has(columns.get(i)) ? columns.get(i) + Entry.SECOND_COLUMN : columns.get(i), cell);
        }
        return row;
    }

    /** A quote in the middle of a cell, as in {@code 5" disk}, is text. */
    private static CSVFormat format(char delimiter) {
        return CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .setTrailingData(true)
                .get();
    }

    /** Null when a quote is left open. */
    private static @Nullable List<String> cells(String row, CSVFormat format) {
        try (CSVParser parser = CSVParser.parse(row, format)) {
            return parser.stream()
                    .flatMap(CSVRecord::stream)
                    .map(cell -> cell.replace("\r\n", "\n").strip())
                    .toList();
        } catch (IOException | UncheckedIOException _) {
            return null;
        }
    }
}
