package dev.paceproof.load.stream;

import java.util.Arrays;

/** Makes the tokens of an answer's chunks add up to its count, where the wire did not say how they fall. */
final class TokenShares {
    private TokenShares() {}

    /**
     * @param tokens what each chunk is known to hold at least; changed in place
     * @param bulk how much text each holds
     * @param guessed whether the tokens are merely one for each chunk with text
     */
    static void fit(int[] tokens, int[] bulk, int total, boolean guessed) {
        long known = sum(tokens);
        if (known > total) {
            thin(tokens, known, total);
        } else if (known < total && guessed && known > 0 && total % known == 0 && alike(bulk, known)) {
            for (int i = 0; i < tokens.length; i++) {
                tokens[i] *= (int) (total / known);
            }
        } else if (known < total) {
            spread(tokens, bulk, total, (int) (total - known));
        }
    }

    /** Whether the chunks are near enough in length to come from a server that sends a fixed number of tokens. */
    private static boolean alike(int[] bulk, long chunks) {
        double mean = (double) sum(bulk) / chunks;
        return Arrays.stream(bulk).allMatch(length -> length == 0 || (length > mean / 2 && length < mean * 2));
    }

    /** Gives the surplus to chunks with more text than their tokens explain. Rounding favours the later ones. */
    private static void spread(int[] tokens, int[] bulk, int total, int surplus) {
        double tokensPerBulk = (double) total / Math.max(1, sum(bulk));
        double[] wanted = new double[tokens.length];
        double allWanted = 0;
        for (int i = 0; i < tokens.length; i++) {
            allWanted += Math.max(0, bulk[i] * tokensPerBulk - tokens[i]);
            wanted[i] = allWanted;
        }
        int given = 0;
        for (int i = 0; i < tokens.length && allWanted > 0; i++) {
            int due = (int) Math.min(surplus, surplus * (wanted[i] / allWanted) + 1e-6);
            tokens[i] += due - given;
            given = due;
        }
        tokens[tokens.length - 1] += surplus - given;
    }

    /** For more chunks than tokens. The first and the last keep one, so that the answer's span stays as it was. */
    private static void thin(int[] tokens, long known, int total) {
        long seen = 0;
        int given = 0;
        for (int i = 0; i < tokens.length; i++) {
            seen += tokens[i];
            int due = seen == 0 || total == 0 ? 0 : 1 + (int) ((total - 1) * ((seen - 1.0) / (known - 1)));
            tokens[i] = due - given;
            given = due;
        }
    }

    private static long sum(int[] values) {
        long sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }
}
