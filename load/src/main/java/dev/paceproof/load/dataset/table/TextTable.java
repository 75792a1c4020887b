package dev.paceproof.load.dataset.table;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Prompts.DatasetFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.PrimitiveIterator;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.MissingNode;

/** A file of JSON, CSV or plain text. */
final class TextTable implements Table {
    private final Path named;
    private final Utf8File text;
    private final Layout layout;
    private @Nullable RowIndex index;

    /** The predicate tells a table's header from the lines above it. */
    TextTable(Path file, @Nullable DatasetFormat declared, Predicate<String> namesPrompts) throws IOException {
        named = file;
        text = Utf8File.of(file);
        try (ByteCursor cursor = new ByteCursor(text.path())) {
            layout = layout(cursor, declared, namesPrompts);
        }
    }

    private Layout layout(ByteCursor cursor, @Nullable DatasetFormat declared, Predicate<String> namesPrompts) {
        String name = named.getFileName().toString().toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|zstd?)$", "");
        if (declared == DatasetFormat.TEXT) {
            return new TextLayout();
        }
        cursor.skipBlanksAnd("");
        long start = cursor.offset();
        int line = cursor.line();
        boolean json = name.matches(".*\\.(jsonl?|ndjson)") || opensLikeJson(cursor);
        cursor.seek(start, line);
        if (declared == DatasetFormat.CSV || (!json && name.matches(".*\\.[ct]sv"))) {
            CsvLayout table = CsvLayout.find(cursor, namesPrompts);
            if (table == null) {
                throw new BadRow(
                        "no header names a column \"prompt\" or \"input_length\". Add such a first line, or name the column, as in --column prompt=NAME.");
            }
            return table;
        }
        if (json || declared != null) {
            return new JsonLayout();
        }
        CsvLayout table = CsvLayout.find(cursor, namesPrompts);
        return table != null && table.columnCount() > 1 && cursor.line() == line ? table : new TextLayout();
    }

    /** Plain prompts also open with a bracket, as in "[INST]" or "{name}", but not with a quote after it. */
    private static boolean opensLikeJson(ByteCursor cursor) {
        if (cursor.peek() != '{' && cursor.peek() != '[') {
            return false;
        }
        cursor.skipBlanksAnd("{[");
        return cursor.peek() == '"' || cursor.peek() == '\'';
    }

    @Override
    public String kind() {
        return layout.name();
    }

    @Override
    public List<String> notes() {
        return text.charset().name().startsWith("UTF")
                ? List.of()
                : List.of("%s is not UTF-8, and was read as %s. If that is wrong, save it as UTF-8."
                        .formatted(named.getFileName(), text.charset()));
    }

    @Override
    public Entries inOrder() {
        ByteCursor cursor = afterHeader();
        return entries(cursor, () -> {
            layout.skipGap(cursor);
            return cursor.peek() != ByteCursor.END;
        });
    }

    @Override
    public Entries at(int[] numbers) {
        RowIndex rows = index();
        ByteCursor cursor = new ByteCursor(text.path());
        PrimitiveIterator.OfInt wanted = Arrays.stream(numbers).iterator();
        return entries(cursor, () -> {
            boolean more = wanted.hasNext();
            if (more) {
                rows.seek(cursor, wanted.nextInt());
            }
            return more;
        });
    }

    private Entries entries(ByteCursor cursor, BooleanSupplier toNextRow) {
        return new Entries() {
            @Override
            public @Nullable Entry next() {
                if (!toNextRow.getAsBoolean()) {
                    return null;
                }
                long start = cursor.offset();
                int line = cursor.line();
                try {
                    layout.skipRow(cursor);
                    return new Entry(
                            layout.parse(cursor.textSince(start)), named, "line", line, cursor.offset() - start);
                } catch (BadRow e) {
                    throw error(line, e);
                }
            }

            @Override
            public void close() {
                cursor.close();
            }
        };
    }

    private InputException error(int line, BadRow problem) {
        return new Entry(MissingNode.getInstance(), named, "line", line, 0).error(problem);
    }

    private ByteCursor afterHeader() {
        ByteCursor cursor = new ByteCursor(text.path());
        try {
            layout.skipHeader(cursor);
            return cursor;
        } catch (BadRow e) {
            cursor.close();
            throw error(1, e);
        }
    }

    @Override
    public int count() {
        return index().size();
    }

    @Override
    public boolean thinned() {
        return index().thinned();
    }

    private synchronized RowIndex index() {
        if (index == null) {
            try (ByteCursor cursor = afterHeader()) {
                index = new RowIndex(cursor, layout);
            }
        }
        return index;
    }
}
