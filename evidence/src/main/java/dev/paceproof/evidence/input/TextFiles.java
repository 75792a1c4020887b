package dev.paceproof.evidence.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Opens text as people really save it: UTF-8 or UTF-16, with or without a byte order mark. */
public final class TextFiles {
    private static final Charset WINDOWS_LATIN = Charset.forName("windows-1252");

    private TextFiles() {}

    /** A reader that throws {@link CharacterCodingException} at a malformed byte, where a lenient one would guess. */
    public static BufferedReader open(Path file) throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(file));
        try {
            in.mark(4);
            byte[] start = in.readNBytes(4);
            in.reset();
            Charset charset = charsetOf(start);
            BufferedReader reader = new BufferedReader(new InputStreamReader(in, charset.newDecoder()));
            reader.mark(1);
            if (reader.read() != '\uFEFF') {
                reader.reset();
            }
            return reader;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    /** All of a small file. One that is not valid Unicode is read as Windows' Western code page. */
    public static String read(Path file, int limitBytes) {
        String text = decode(bytes(file, limitBytes));
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** All of a small file, as it is. */
    public static byte[] bytes(Path file, int limitBytes) {
        if (Files.isDirectory(file)) {
            throw new InputException(file + " is a folder. Name a file.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(limitBytes + 1);
            if (bytes.length > limitBytes) {
                throw new InputException(file + " is larger than the limit of " + limitBytes / 1024 + " KiB.");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new InputException(file + " does not exist. Check the path.", e);
        } catch (IOException e) {
            throw new InputException(
                    file + " cannot be read (" + e.getClass().getSimpleName() + "). Check its permissions.", e);
        }
    }

    private static String decode(byte[] bytes) {
        try {
            return charsetOf(bytes).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new String(bytes, WINDOWS_LATIN);
        }
    }

    /** Without a mark, UTF-16 shows in the zero half of a first character that is ASCII. */
    private static Charset charsetOf(byte[] start) {
        if (start.length < 2) {
            return UTF_8;
        }
        int first = start[0] & 0xff;
        int second = start[1] & 0xff;
        if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0)) {
            return StandardCharsets.UTF_16LE;
        }
        if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0)) {
            return StandardCharsets.UTF_16BE;
        }
        return UTF_8;
    }
}
