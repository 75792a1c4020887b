package dev.paceproof.evidence.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds JSON text in a reusable array, for the two things that are written once a request: its body and its record.
 * The caller writes the punctuation. Jackson would do, but on one core compiling it alone costs seconds of a run.
 */
public final class JsonBytes {
    private static final int MAX_NUMBER_BYTES = 21;
    private static final int MAX_CHAR_BYTES = 6;
    private static final int CHARS_AT_ONCE = 4096;
    private static final String SHORT_ESCAPED = "\"\\\n\r\t\b\f";
    private static final String SHORT_ESCAPES = "\"\\nrtbf";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private byte[] bytes = new byte[1024];
    private int size;

    public JsonBytes raw(byte[] json) {
        reserve(json.length);
        System.arraycopy(json, 0, bytes, size, json.length);
        size += json.length;
        return this;
    }

    /** For punctuation and keys, which must be ASCII. */
    @SuppressWarnings("deprecation") // It copies without an encoder, which is right for ASCII.
    public JsonBytes raw(String ascii) {
        reserve(ascii.length());
        ascii.getBytes(0, ascii.length(), bytes, size);
        size += ascii.length();
        return this;
    }

    public JsonBytes number(long value) {
        reserve(MAX_NUMBER_BYTES);
        size = digits(bytes, size, value);
        return this;
    }

    JsonBytes numberOrNull(@Nullable Integer value) {
        return value == null ? raw("null") : number(value);
    }

    JsonBytes numbers(long[] values) {
        reserve(values.length * MAX_NUMBER_BYTES + 2);
        int at = size;
        int before = at;
        for (int i = 0; i < values.length; i++) {
            int start = at;
            if (i > 0 && values[i] == values[i - 1]) {
                // Chunks that came in one read have one time.
                System.arraycopy(bytes, before, bytes, at, at - before);
                at += at - before;
            } else {
                bytes[at] = ',';
                at = digits(bytes, at + 1, values[i]);
            }
            before = start;
        }
        return bracket(at);
    }

    JsonBytes numbers(int @Nullable [] values) {
        if (values == null) {
            return raw("null");
        }
        reserve(values.length * MAX_NUMBER_BYTES + 2);
        int at = size;
        for (int value : values) {
            bytes[at] = ',';
            if (value >= 0 && value < 10) {
                bytes[at + 1] = (byte) ('0' + value);
                at += 2;
            } else {
                at = digits(bytes, at + 1, value);
            }
        }
        return bracket(at);
    }

    /** Makes an array of the values written so far, each after a comma. */
    private JsonBytes bracket(int end) {
        bytes[size] = '[';
        size = Math.max(end, size + 1);
        bytes[size++] = ']';
        return this;
    }

    private static int digits(byte[] out, int from, long value) {
        if (value >= 0 && value < 10) {
            out[from] = (byte) ('0' + value);
            return from + 1;
        }
        if (value < 0 || value > Integer.MAX_VALUE) {
            byte[] text = Long.toString(value).getBytes(UTF_8);
            System.arraycopy(text, 0, out, from, text.length);
            return from + text.length;
        }
        int end = from + 2;
        for (long bound = 100; bound <= value; bound *= 10) {
            end++;
        }
        for (int at = end - 1, rest = (int) value; at >= from; at--, rest /= 10) {
            out[at] = (byte) ('0' + rest % 10);
        }
        return end;
    }

    /** Half of a surrogate pair, which a broken answer may hold, is written as an escape. */
    public JsonBytes string(@Nullable String text) {
        if (text == null) {
            return raw("null");
        }
        reserve(2);
        bytes[size++] = '"';
        for (int from = 0; from < text.length(); ) {
            int to = Math.min(text.length(), from + CHARS_AT_ONCE);
            reserve((to - from) * MAX_CHAR_BYTES + 1);
            from = characters(text, from, to);
        }
        bytes[size++] = '"';
        return this;
    }

    private int characters(String text, int from, int to) {
        // A copy, with the unit after it for a pair's sake, is quicker to go through than the string.
        char[] units = new char[Math.min(text.length(), to + 1) - from];
        text.getChars(from, from + units.length, units, 0);
        byte[] out = bytes;
        int at = size;
        int i = from;
        for (; i < to; i++) {
            char next = units[i - from];
            if (next >= ' ' && next < 0x80 && next != '"' && next != '\\') {
                out[at++] = (byte) next;
            } else {
                int codePoint = Character.codePointAt(units, i - from);
                at = special(out, at, codePoint);
                i += Character.charCount(codePoint) - 1;
            }
        }
        size = at;
        return i;
    }

    private static int special(byte[] out, int from, int codePoint) {
        if (codePoint >= 0x80 && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE)) {
            int length = codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
            out[from] = (byte) (0xf00 >> length | codePoint >> (6 * (length - 1)));
            for (int i = 1; i < length; i++) {
                out[from + i] = (byte) (0x80 | (codePoint >> (6 * (length - 1 - i)) & 0x3f));
            }
            return from + length;
        }
        out[from] = '\\';
        int shortEscape = SHORT_ESCAPED.indexOf(codePoint);
        if (shortEscape >= 0) {
            out[from + 1] = (byte) SHORT_ESCAPES.charAt(shortEscape);
            return from + 2;
        }
        System.arraycopy(("u" + HEX.toHexDigits((char) codePoint)).getBytes(UTF_8), 0, out, from + 1, 5);
        return from + MAX_CHAR_BYTES;
    }

    /** The list of a prompt's messages, as the chat API takes it. */
    public JsonBytes messages(Prompt prompt) {
        return messages(prompt, Prompt.Message::onTheWire);
    }

    /** A prompt as the evidence keeps it. */
    JsonBytes prompt(Prompt prompt) {
        raw("{\"messages\":").messages(prompt, message -> message);
        return (prompt.fields() == null
                        ? this
                        : raw(",\"fields\":").raw(Json.MAPPER.writeValueAsBytes(prompt.fields())))
                .raw("}");
    }

    private JsonBytes messages(Prompt prompt, Function<Prompt.Message, Object> unusual) {
        raw("[");
        for (int i = 0; i < prompt.messages().size(); i++) {
            Prompt.Message message = prompt.messages().get(i);
            raw(i == 0 ? "" : ",");
            if (message.others() == null) {
                raw("{\"role\":")
                        .string(message.role())
                        .raw(",\"content\":")
                        .string(message.content())
                        .raw("}");
            } else {
                raw(Json.MAPPER.writeValueAsBytes(unusual.apply(message)));
            }
        }
        return raw("]");
    }

    private void reserve(int more) {
        if (bytes.length - size < more) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
        }
    }

    int size() {
        return size;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    void drainTo(OutputStream out) throws IOException {
        int written = size;
        size = 0;
        out.write(bytes, 0, written);
    }
}
