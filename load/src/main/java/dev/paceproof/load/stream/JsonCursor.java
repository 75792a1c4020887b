package dev.paceproof.load.stream;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Walks the plain part of JSON without allocating. It accepts nothing that Jackson refuses. At anything else, valid or
 * not, it gives up: it jumps to the end, where every later call returns at once, and {@link #finished} is false.
 */
final class JsonCursor {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_KEY_BYTES = 256;
    private static final int MAX_DIGITS = 30;
    private static final int MAX_COUNT_DIGITS = 9;
    private static final byte[] EMPTY = {};
    private static final byte[] NULL = ascii("null");
    private static final byte[] TRUE = ascii("true");
    private static final byte[] FALSE = ascii("false");

    private byte[] bytes = EMPTY;
    private int at;
    private int end;
    private int wordFrom;
    private int wordTo;
    private boolean gaveUp;

    static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    void start(byte[] source, int from, int to) {
        bytes = source;
        at = from;
        end = to;
        gaveUp = false;
    }

    /** Whether everything was read, and was plain. */
    boolean finished() {
        peek();
        return !gaveUp && at == end;
    }

    void giveUp() {
        gaveUp = true;
        at = end;
    }

    int position() {
        return at;
    }

    /** The next byte that is not white space; 0 at the end. */
    byte peek() {
        for (; at < end; at++) {
            byte next = bytes[at];
            if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
                return next;
            }
        }
        return 0;
    }

    private boolean take(char expected) {
        if (peek() != expected) {
            return false;
        }
        at++;
        return true;
    }

    private void expect(char expected) {
        if (!take(expected)) {
            giveUp();
        }
    }

    /** Enters an object or an array, and says whether it has a first member. */
    boolean open(char opening, char closing) {
        expect(opening);
        return !take(closing) && !gaveUp;
    }

    /** After a member: whether another follows. */
    boolean more(char closing) {
        if (take(',')) {
            return true;
        }
        expect(closing);
        return false;
    }

    void key() {
        word();
        expect(':');
    }

    /** Reads a short ASCII string with no escapes, for {@link #is} to compare. */
    void word() {
        expect('"');
        int last = at;
        while (last < end && bytes[last] >= ' ' && bytes[last] != '"' && bytes[last] != '\\') {
            last++;
        }
        wordFrom = at;
        wordTo = last;
        if (last == end || bytes[last] != '"' || last - at > MAX_KEY_BYTES) {
            giveUp();
        } else {
            at = last + 1;
        }
    }

    boolean is(byte[] word) {
        return wordTo - wordFrom == word.length && matches(word, wordFrom);
    }

    boolean isPlainValueSince(int from) {
        return from < at && PlainValues.after(bytes, from, at) == at;
    }

    boolean isAny(byte[][] words) {
        for (byte[] word : words) {
            if (is(word)) {
                return true;
            }
        }
        return false;
    }

    private boolean matches(byte[] word, int from) {
        for (int i = 0; i < word.length; i++) {
            if (bytes[from + i] != word[i]) {
                return false;
            }
        }
        return true;
    }

    String lastWord() {
        return new String(bytes, wordFrom, wordTo - wordFrom, StandardCharsets.ISO_8859_1);
    }

    boolean takeNull() {
        if (peek() != 'n') {
            return false;
        }
        literal(NULL);
        return true;
    }

    private void literal(byte[] word) {
        if (end - at >= word.length && matches(word, at)) {
            at += word.length;
        } else {
            giveUp();
        }
    }

    /** A whole number from zero up. */
    int count() {
        peek();
        int from = at;
        integer();
        int value = 0;
        if (at - from > MAX_COUNT_DIGITS) {
            giveUp();
        }
        for (int i = from; i < at && !gaveUp; i++) {
            value = value * 10 + bytes[i] - '0';
        }
        return value;
    }

    /** Appends a string's text, or only passes over it. */
    void string(@Nullable Chars into) {
        expect('"');
        int after = JsonStrings.read(bytes, at, end, into);
        if (after == JsonStrings.UNUSUAL) {
            giveUp();
        } else {
            at = after;
        }
    }

    void skipValue() {
        skipValue(0);
    }

    private void skipValue(int depth) {
        switch (peek()) {
            case '"' -> string(null);
            case 'n' -> literal(NULL);
            case 't' -> literal(TRUE);
            case 'f' -> literal(FALSE);
            case '{' -> skipMembers('{', '}', depth);
            case '[' -> skipMembers('[', ']', depth);
            default -> skipNumber();
        }
    }

    private void skipMembers(char opening, char closing, int depth) {
        if (depth == MAX_DEPTH) {
            giveUp();
        }
        for (boolean member = open(opening, closing); member; member = more(closing)) {
            if (opening == '{') {
                key();
            }
            skipValue(depth + 1);
        }
    }

    private void skipNumber() {
        takeAdjacent('-');
        integer();
        if (takeAdjacent('.')) {
            digits(MAX_DIGITS);
        }
        if (takeAdjacent('e') || takeAdjacent('E')) {
            if (!takeAdjacent('-')) {
                takeAdjacent('+');
            }
            digits(2);
        }
    }

    private void integer() {
        // After a leading zero, another digit is refused where a comma or a bracket is expected.
        if (!takeAdjacent('0')) {
            digits(MAX_DIGITS);
        }
    }

    private void digits(int most) {
        int from = at;
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        if (at == from || at - from > most) {
            giveUp();
        }
    }

    private boolean takeAdjacent(char expected) {
        if (at < end && bytes[at] == expected) {
            at++;
            return true;
        }
        return false;
    }
}
