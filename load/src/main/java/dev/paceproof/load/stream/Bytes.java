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
}
