package dev.paceproof.checks.fidelity;

import java.util.stream.IntStream;

/** Picks the stretch of an answer that a report shows token by token. */
final class Excerpts {
    private static final int TOKENS = 32;

    private Excerpts() {}

    /** The positions around the largest margin; none when every token was the baseline's best. */
    static int[] positions(double[] margins) {
        int worst = IntStream.range(0, margins.length)
                .reduce((a, b) -> margins[b] > margins[a] ? b : a)
                .orElse(-1);
        if (worst < 0 || margins[worst] == 0) {
            return new int[0];
        }
        int from = Math.max(0, Math.min(worst - TOKENS / 2, margins.length - TOKENS));
        return IntStream.range(from, Math.min(margins.length, from + TOKENS)).toArray();
    }
}
