package dev.paceproof.load.dataset;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.spec.Prompts.DatasetFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/**
 * A dataset's file with its layout found.
 *
 * @param utf8 the file itself, or a temporary copy of one that is compressed or in UTF-16, in which rows can be reached
 *     by offset
 */
record Source(Path named, Path utf8, Layout layout) {
    private static final long MAX_COPY_BYTES = 8L << 30;
    private static final int HEAD_BYTES = 512;

    static Source open(Path file, RowFields fields) {
        if (!Files.isRegularFile(file)) {
            throw new InputException(
                    Files.exists(file)
                            ? "The dataset %s is a folder or a pipe. Name a file.".formatted(file)
                            : "The dataset %s does not exist. Check the path.".formatted(file));
        }
        try {
            Path utf8 = asUtf8(file);
            try (ByteCursor cursor = new ByteCursor(utf8)) {
                return new Source(file, utf8, layout(file, cursor, fields));
            }
        } catch (BadRow e) {
            throw new InputException("%s: %s".formatted(file, e.getMessage()), e);
        } catch (IOException e) {
            throw new InputException("The dataset %s cannot be read: %s".formatted(file, e), e);
        }
    }

    InputException error(int line, BadRow problem) {
        return new InputException("%s, line %d: %s".formatted(named, line, problem.getMessage()), problem);
    }

    private static Path asUtf8(Path file) throws IOException {
        String head = head(file);
        Path plain = file;
        if (head.startsWith("\u001f\u008b")) {
            plain = inflate(file);
            head = head(plain);
        }
        boolean utf16 = head.startsWith("\u00ff\u00fe")
                || head.startsWith("\u00fe\u00ff")
                || head.matches("(?s)(?:[^\0]\0){2}.*|(?:\0[^\0]){2}.*");
        if (!utf16) {
            if (head.indexOf(0) >= 0 || head.startsWith("PAR1")) {
                throw new BadRow("this is not a text file. Export a workbook or Parquet file as CSV or JSON Lines.");
            }
            return plain;
        }
        Path copy = temporaryFile();
        try (Reader in = TextFiles.open(plain);
                Writer out = Files.newBufferedWriter(copy)) {
            in.transferTo(out);
        }
        return copy;
    }

    private static String head(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
        }
    }

    private static Path inflate(Path file) throws IOException {
        Path copy = temporaryFile();
        try (InputStream packed = Files.newInputStream(file);
                InputStream in = new GZIPInputStream(packed, 1 << 16);
                OutputStream out = Files.newOutputStream(copy)) {
            byte[] buffer = new byte[1 << 16];
            long total = 0;
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                total += read;
                if (total > MAX_COPY_BYTES) {
                    throw new BadRow("it unpacks to more than the limit of 8 GiB. Unpack it first.");
                }
                out.write(buffer, 0, read);
            }
        }
        return copy;
    }

    private static Path temporaryFile() throws IOException {
        Path file = Files.createTempFile("paceproof-dataset", null);
        file.toFile().deleteOnExit();
        return file;
    }

    private static Layout layout(Path file, ByteCursor cursor, RowFields fields) {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        DatasetFormat declared = fields.declared();
        if (declared == DatasetFormat.TEXT) {
            return new TextLayout();
        }
        cursor.skipBlanksAnd("");
        long start = cursor.offset();
        int line = cursor.line();
        boolean json = name.matches(".*\\.(jsonl?|ndjson)") || opensLikeJson(cursor);
        cursor.seek(start, line);
        if (declared == DatasetFormat.CSV || (!json && name.matches(".*\\.[ct]sv"))) {
            CsvLayout table = CsvLayout.find(cursor, fields);
            if (table == null) {
                throw new BadRow("no header names a column \"prompt\" or \"input_length\". Add such a first line.");
            }
            return table;
        }
        if (json || declared != null) {
            return new JsonLayout(fields);
        }
        CsvLayout table = CsvLayout.find(cursor, fields);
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
}
