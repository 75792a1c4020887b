package dev.paceproof.simulator.language;

/**
 * The distinct tokens that may come next, the likeliest first.
 *
 * @param sensible how many of them fit here, such as the bytes that complete a character
 * @param drop how far the logits of the others lie below those
 */
record Candidates(int[] tokens, int sensible, double drop) {
    /** Puts {@code favoured} before the {@code others}, in an order that the hash decides. */
    static Candidates favouring(int[] favoured, int[] others, double drop, long hash) {
        int count = Math.min(favoured.length, others.length);
        int first = Math.floorMod(hash >> 8, favoured.length);
        for (int rank = 0; rank < count; rank++) {
            others[rank] = favoured[(first + rank) % favoured.length];
        }
        return new Candidates(others, count, drop);
    }

    static int[] range(int first, int last) {
        int[] tokens = new int[last - first + 1];
        for (int i = 0; i < tokens.length; i++) {
            tokens[i] = first + i;
        }
        return tokens;
    }

    boolean contains(int token, int amongTheFirst) {
        for (int rank = 0; rank < amongTheFirst; rank++) {
            if (tokens[rank] == token) {
                return true;
            }
        }
        return false;
    }
}
