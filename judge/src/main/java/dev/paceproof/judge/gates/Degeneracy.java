package dev.paceproof.judge.gates;

/** Recognizes output that is empty, or that repeats one short piece to its end. */
final class Degeneracy {
    private static final int LONGEST_PIECE = 120;
    private static final int FEWEST_REPEATS = 4;
    private static final int SHORTEST_LOOP = 12;

    private Degeneracy() {}

    /** Blank, or at least half of it is a loop. Small models do this honestly. */
    static boolean broken(String text) {
        return text.isBlank() || 2 * loopLength(text) >= text.length();
    }

    /** Blank, or a loop almost from its first word. */
    static boolean brokenThroughout(String text) {
        return text.isBlank() || loopLength(text) >= 0.9 * text.length();
    }

    /** The length of the longest ending that is one piece repeated. */
    private static int loopLength(String text) {
        int longest = 0;
        for (int piece = 1; piece <= Math.min(LONGEST_PIECE, text.length() / FEWEST_REPEATS); piece++) {
            int start = text.length() - piece;
            while (start > 0 && text.charAt(start - 1) == text.charAt(start - 1 + piece)) {
                start--;
            }
            int length = text.length() - start;
            if (length >= Math.max(SHORTEST_LOOP, FEWEST_REPEATS * piece)) {
                longest = Math.max(longest, length);
            }
        }
        return longest;
    }
}
