package dev.paceproof.simulator.language;

/** The characters that the model writes, as the range of each of their UTF-8 bytes. */
enum Alphabet {
    LATIN,
    CYRILLIC(0xD0, 0xD0, 0x90, 0xBF),
    ARABIC(0xD8, 0xD8, 0xA1, 0xBA),
    DEVANAGARI(0xE0, 0xE0, 0xA4, 0xA4, 0x85, 0xB9),
    HAN(0xE5, 0xE5, 0x80, 0xBF, 0x80, 0xBF),
    HANGUL(0xEB, 0xEB, 0x80, 0xBF, 0x80, 0xBF),
    EMOJI(0xF0, 0xF0, 0x9F, 0x9F, 0x98, 0x98, 0x80, 0xBF);

    @SuppressWarnings("ImmutableEnumChecker") // never written, and never handed out
    private final int[] ranges;

    Alphabet(int... ranges) {
        this.ranges = ranges;
    }

    /** The alphabet changes at the first byte of a character in another script, and never back to Latin. */
    Alphabet after(int token) {
        return switch (token) {
            case 0xD0, 0xD1 -> CYRILLIC;
            case 0xD8, 0xD9 -> ARABIC;
            case 0xE0 -> DEVANAGARI;
            case 0xE3, 0xE4, 0xE5, 0xE6, 0xE7, 0xE8, 0xE9 -> HAN;
            case 0xEA, 0xEB, 0xEC, 0xED -> HANGUL;
            case 0xF0 -> EMOJI;
            default -> this;
        };
    }

    /** The values of the next byte, when a character lacks {@code bytesDue} more or, at 0, has not begun. */
    int[] nextBytes(int bytesDue) {
        int at = bytesDue == 0 ? 0 : Math.max(2, ranges.length - 2 * bytesDue);
        return Candidates.range(ranges[at], ranges[at + 1]);
    }
}
