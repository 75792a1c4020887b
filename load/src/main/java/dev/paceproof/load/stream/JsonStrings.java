package dev.paceproof.load.stream;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Decodes the inside of a JSON string from UTF-8. */
final class JsonStrings {
    static final int UNUSUAL = -1;

    private static final String ESCAPES = "\"\\/nrtbf";
    private static final String ESCAPED = "\"\\/\n\r\t\b\f";
    private static final int[] LEAST_CODE_POINT = {0, 0, 0x80, 0x800, 0x10000};

    private JsonStrings() {}

    /** Starts after the opening quote. Returns the position after the closing one, or {@link #UNUSUAL}. */
    static int read(byte[] bytes, int from, int to, @Nullable Chars into) {
        int at = from;
        while (at < to) {
            byte next = bytes[at];
            if (next == '"') {
                return at + 1;
            }
            if (next >= ' ' && next != '\\') {
                if (into != null) {
                    into.append((char) next);
                }
                at++;
            } else {
                at = next == '\\' ? escape(bytes, at + 1, to, into) : multiByte(bytes, at, to, into);
                if (at == UNUSUAL) {
                    break;
                }
            }
        }
        return UNUSUAL;
    }

    private static int escape(byte[] bytes, int at, int to, @Nullable Chars into) {
        if (at == to) {
            return UNUSUAL;
        }
        int simple = ESCAPES.indexOf(bytes[at]);
        if (simple >= 0) {
            if (into != null) {
                into.append(ESCAPED.charAt(simple));
            }
            return at + 1;
        }
        if (bytes[at] != 'u' || to - at < 5) {
            return UNUSUAL;
        }
        int unit = 0;
        for (int i = at + 1; i < at + 5; i++) {
            if (!HexFormat.isHexDigit(bytes[i])) {
                return UNUSUAL;
            }
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[i]);
        }
        if (into != null) {
            into.append((char) unit);
        }
        return at + 5;
    }

    private static int multiByte(byte[] bytes, int at, int to, @Nullable Chars into) {
        int length = Integer.numberOfLeadingZeros(~(bytes[at] << 24));
        if (length < 2 || length > 4 || to - at < length) {
            return UNUSUAL;
        }
        int codePoint = bytes[at] & (0x7f >> length);
        for (int i = at + 1; i < at + length; i++) {
            if ((bytes[i] & 0xc0) != 0x80) {
                return UNUSUAL;
            }
            codePoint = codePoint << 6 | (bytes[i] & 0x3f);
        }
        boolean surrogate = codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
        if (codePoint < LEAST_CODE_POINT[length] || codePoint > Character.MAX_CODE_POINT || surrogate) {
            return UNUSUAL;
        }
        if (into != null && length == 4) {
            into.append(Character.highSurrogate(codePoint));
            into.append(Character.lowSurrogate(codePoint));
        } else if (into != null) {
            into.append((char) codePoint);
        }
        return at + length;
    }
}
