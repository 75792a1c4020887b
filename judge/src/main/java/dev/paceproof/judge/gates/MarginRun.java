package dev.paceproof.judge.gates;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.DoubleUnaryOperator;

/**
 * Finds a stretch of tokens whose margins are too large, wherever in some answers it begins.
 *
 * <p>It is a bet in the manner of Shiryaev and Roberts. Each margin is capped and scaled to an x from 0 to 1, and
 * multiplies the stake by {@code 1 + k (x - m)}, where m is the allowed mean on that scale. While an honest token's
 * expected x is at most m, that factor's expectation is at most 1, whatever the noise's shape. A stake of 1 is split
 * evenly over starts at every sixteenth token of each answer, so a fault that begins late is not hidden by the clean
 * tokens before it. By Ville's inequality the sum ever reaches {@link #THRESHOLD} with a chance of at most one in that
 * many. Under {@code numerical} no token multiplies it by more than 11, so it takes five wild tokens or more.
 */
final class MarginRun {
    static final double THRESHOLD = 20_000;

    private static final int TOKENS_BETWEEN_STARTS = 16;
    private static final double BOLDEST_BET = 10;

    /** Rounding swaps tokens that nearly tie, and seldom two that lie further apart than this. */
    static final double CLEAR_MISS = 0.3;

    /** The best bet on clear misses that are four times as common as allowed. */
    private static final double BET_ON_MISSES = 3;

    private MarginRun() {}

    /**
     * The same for the share of clear misses. A mild fault has many of those and few wild tokens, so the bold bet on the mean
     * would lose its stake between them.
     */
    static OptionalInt firstExcessOfMisses(List<double[]> answers, double allowedShare) {
        return firstExcess(answers, Math.min(1, allowedShare), BET_ON_MISSES, margin -> margin > CLEAR_MISS ? 1 : 0);
    }

    /** The place in the list of the answer in which the stake reaches the threshold. */
    static OptionalInt firstExcess(List<double[]> answers, double allowedMean, double cap) {
        return firstExcess(
                answers, Math.min(1, allowedMean / cap), BOLDEST_BET, margin -> Math.clamp(margin / cap, 0, 1));
    }

    private static OptionalInt firstExcess(
            List<double[]> answers, double mean, double boldestBet, DoubleUnaryOperator scaled) {
        double bet = Math.min(boldestBet, 0.5 / mean);
        double share = 1.0
                / answers.stream()
                        .mapToInt(margins -> Math.ceilDiv(margins.length, TOKENS_BETWEEN_STARTS))
                        .sum();
        double stake = 0;
        for (int answer = 0; answer < answers.size(); answer++) {
            double[] margins = answers.get(answer);
            for (int token = 0; token < margins.length; token++) {
                stake += token % TOKENS_BETWEEN_STARTS == 0 ? share : 0;
                stake *= 1 + bet * (scaled.applyAsDouble(margins[token]) - mean);
                if (stake >= THRESHOLD) {
                    return OptionalInt.of(answer);
                }
            }
        }
        return OptionalInt.empty();
    }
}
