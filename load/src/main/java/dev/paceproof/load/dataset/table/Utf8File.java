package dev.paceproof.load.dataset.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.github.luben.zstd.ZstdInputStream;
import dev.paceproof.evidence.input.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * A text file in which rows can be reached by offset: the file itself, or a temporary copy of one that is compressed or in another
 * encoding.
 *
 * @param charset that of the file as it was saved
 */
record Utf8File(Path path, Charset charset) {
    private static final long MAX_COPY_BYTES = 8L << 30;
    private static final int SAMPLE_BYTES = 1 << 16;

    /** Western text has no run of four characters outside ASCII that holds two letters, and other scripts misread as it have little else. */
    private static final Pattern GARBLED =
            Pattern.compile("(?=\\P{ASCII}{4})(?:\\P{ASCII}{0,2}[\\u00c0-\\u024f]){2}\\P{ASCII}*|\\P{ASCII}*\\ufffd");

    static Utf8File of(Path file) throws IOException {
        Path plain = unpacked(file);
        byte[] head = head(plain, SAMPLE_BYTES);
        Charset charset = TextFiles.charsetOf(head);
        if (charset.name().matches("UTF-(16|32).*")) {
            return new Utf8File(recoded(plain, charset, line -> line), charset);
        }
        if (new String(head, 0, Math.min(512, head.length), ISO_8859_1).indexOf(0) >= 0) {
            throw new BadRow("this is not a text file. Export a workbook as CSV or JSON Lines.");
        }
        try (Reader strict = Files.newBufferedReader(plain)) {
            strict.transferTo(Writer.nullWriter());
            return new Utf8File(plain, UTF_8);
        } catch (CharacterCodingException _) {
            return fromCodePage(plain);
        }
    }

    /** Files that were joined can be in two encodings, so the lines that are UTF-8 stay as they are. */
    private static Utf8File fromCodePage(Path file) throws IOException {
        byte[] sample;
        try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
            sample = lines.filter(line -> !isUtf8(line.getBytes(ISO_8859_1)))
                    .map(line -> line.replaceAll("[ -~]{80,}", " "))
                    .limit(200)
                    .collect(joining("\n"))
                    .getBytes(ISO_8859_1);
        }
        Charset charset = TextFiles.charsetOf(sample);
        Matcher garbled = GARBLED.matcher(new String(sample, charset));
        if (garbled.find()) {
            throw new BadRow(
                    "its encoding is not UTF-8, and cannot be told: as %s it would hold \"%s\". Save it as UTF-8."
                            .formatted(charset, garbled.group()));
        }
        return new Utf8File(
                recoded(file, ISO_8859_1, line -> {
                    byte[] bytes = line.getBytes(ISO_8859_1);
                    return new String(bytes, isUtf8(bytes) ? UTF_8 : charset);
                }),
                charset);
    }

    private static boolean isUtf8(byte[] bytes) {
        return Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
    }

    private static Path recoded(Path file, Charset charset, UnaryOperator<String> eachLine) throws IOException {
        Path copy = temporaryFile();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(Files.newInputStream(file), charset));
                Writer out = Files.newBufferedWriter(copy)) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                out.append(eachLine.apply(line)).append('\n');
            }
        }
        return copy;
    }

    static byte[] head(Path file, int bytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(bytes);
        }
    }

    private static Path unpacked(Path file) throws IOException {
        String magic = HexFormat.of().formatHex(head(file, 4));
        if (!magic.matches("1f8b.*|28b52ffd|5.2a4d18")) {
            return file;
        }
        Path copy = temporaryFile();
        try (InputStream packed = Files.newInputStream(file);
                InputStream in =
                        magic.startsWith("1f8b") ? new GZIPInputStream(packed, 1 << 16) : new ZstdInputStream(packed);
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
}
