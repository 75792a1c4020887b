package dev.paceproof.load.stream;

import java.util.Arrays;

/** A growing run of UTF-16 units. Unlike a StringBuilder it has one encoding, so appending is a check and a store. */
final class Chars {
    private static final char[] NONE = {};

    private char[] array = NONE;
    private int size;

    void append(char next) {
        if (size == array.length) {
            grow(1);
        }
        array[size++] = next;
    }

    void append(Chars more) {
        if (array.length - size < more.size) {
            grow(more.size);
        }
        System.arraycopy(more.array, 0, array, size, more.size);
        size += more.size;
    }

    void append(String more) {
        if (array.length - size < more.length()) {
            grow(more.length());
        }
        more.getChars(0, more.length(), array, size);
        size += more.length();
    }

    private void grow(int more) {
        array = Arrays.copyOf(array, Math.max(size + more + 16, 2 * size));
    }

    int length() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean hasAny(char one, char two, char three) {
        boolean found = false;
        for (int i = 0; i < size; i++) {
            found |= array[i] == one || array[i] == two || array[i] == three;
        }
        return found;
    }

    int countBeyondAscii(int from, int to) {
        int count = 0;
        for (int i = from; i < to; i++) {
            count += array[i] < 0x80 ? 0 : 1;
        }
        return count;
    }

    void clear() {
        size = 0;
    }

    @Override
    public String toString() {
        return size == 0 ? "" : new String(array, 0, size);
    }
}
