package dev.paceproof.load.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing run of bytes, and searches in such runs. */
final class Bytes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final byte[] NONE = {};

    byte[] array = NONE;
    int size;

    void append(byte[] bytes, int from, int to) {
        int needed = size + to - from;
        if (needed > array.length) {
            array = Arrays.copyOf(array, Math.max(256, needed + needed / 2));
        }
        System.arraycopy(bytes, from, array, size, to - from);
        size = needed;
    }

    @Override
    public String toString() {
        return new String(array, 0, size, UTF_8);
    }

    static boolean startsWith(byte[] bytes, int from, int to, byte[] prefix) {
        if (to - from < prefix.length) {
            return false;
        }
        for (int i = 0; i < prefix.length; i++) {
            if (bytes[from + i] != prefix[i]) {
                return false;
            }
        }
        return true;
    }

    /** For runs of one length. Between 8 and 24 bytes, three overlapping words are quicker than the library's call. */
    static boolean same(byte[] one, int from, byte[] other, int otherFrom, int length) {
        int last = length - Long.BYTES;
        if (last < 0 || last > 2 * Long.BYTES) {
            return Arrays.equals(one, from, from + length, other, otherFrom, otherFrom + length);
        }
        return (long) LONGS.get(one, from) == (long) LONGS.get(other, otherFrom)
                && (long) LONGS.get(one, from + last / 2) == (long) LONGS.get(other, otherFrom + last / 2)
                && (long) LONGS.get(one, from + last) == (long) LONGS.get(other, otherFrom + last);
    }

    /** The position of the first CR or LF, or {@code to}. It passes over eight bytes at a time that are all above CR. */
    static int lineEnd(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            if (to - at >= Long.BYTES) {
                long word = (long) LONGS.get(bytes, at);
                long low = (word - EACH_BYTE * ('\r' + 1)) & ~word & (EACH_BYTE << 7);
                if (low == 0) {
                    at += Long.BYTES;
                    continue;
                }
                at += Long.numberOfTrailingZeros(low) / Byte.SIZE;
            }
            if (bytes[at] == '\n' || bytes[at] == '\r') {
                return at;
            }
            at++;
        }
        return to;
    }

    /** The position of the first byte that is no digit, or {@code to}. It looks at eight bytes at a time, so a number's length costs no branch. */
    static int digitsEnd(byte[] bytes, int from, int to) {
        int at = from;
        for (; to - at >= Long.BYTES; at += Long.BYTES) {
            long offset = (long) LONGS.get(bytes, at) ^ (EACH_BYTE * '0');
            // A digit is now below 10. Adding 118 carries any greater value into its top bit.
            long others = (((offset & (EACH_BYTE * 0x7f)) + EACH_BYTE * 118) | offset) & (EACH_BYTE << 7);
            if (others != 0) {
                return at + Long.numberOfTrailingZeros(others) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }
}
