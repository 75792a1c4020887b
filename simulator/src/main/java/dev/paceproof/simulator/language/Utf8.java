package dev.paceproof.simulator.language;

/** Follows the characters in a run of tokens. */
public final class Utf8 {
    private Utf8() {}

    /** How many bytes the current character lacks after this token. */
    public static int bytesDueAfter(int dueBefore, int token) {
        if (!isPart(token)) {
            return 0;
        }
        return token >= 0xF0 ? 3 : token >= 0xE0 ? 2 : token >= 0xC0 ? 1 : Math.max(0, dueBefore - 1);
    }

    /** Whether the token is one byte of a longer character. */
    public static boolean isPart(int token) {
        return token >= 0x80 && token <= 0xFF;
    }
}
