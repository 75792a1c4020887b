package dev.paceproof.evidence.input;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Reads text as people really save it. */
public final class TextFiles {
    /** ICU's scale is 0 to 100. Below this, it names encodings that nothing in the text speaks for. */
    private static final int LEAST_CONFIDENCE = 40;

    /** The Latin code pages are left out, since ICU cannot tell them apart, and ranks them above UTF-8 for English. */
    private static final String TRUSTED = "UTF-.*|GB18030|Big5|Shift_JIS|EUC-.*|windows-1251";

    private TextFiles() {}

    /** The encoding that ICU finds, or Windows' Western code page, of which ASCII is a part. */
    public static Charset charsetOf(byte[] text) {
        return Charset.forName(Stream.of(new CharsetDetector().setText(text).detectAll())
                .filter(match -> match.getConfidence() >= LEAST_CONFIDENCE)
                .map(CharsetMatch::getName)
                .filter(name -> name.matches(TRUSTED))
                .min(Comparator.comparing(name -> !name.startsWith("UTF")))
                .orElse("windows-1252"));
    }

    /** All of a small file, without its byte order mark. */
    public static String read(Path file, int limitBytes) {
        byte[] bytes = bytes(file, limitBytes);
        return new String(bytes, charsetOf(bytes)).replaceFirst("^\uFEFF", "");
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
}
