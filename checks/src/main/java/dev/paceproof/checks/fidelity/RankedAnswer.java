package dev.paceproof.checks.fidelity;

import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.SamplerSettings;
import java.util.List;
import java.util.Set;

/**
 * One side's answer as the baseline sees it.
 *
 * @param options how it was asked for
 * @param ids all its tokens, with the marks and whatever else was forced or had to be put back
 * @param positions those that the model chose, and so have a margin
 * @param suppressed the listed tokens that could not be emitted, as end tokens cannot at a fixed length
 */
public record RankedAnswer(
        RequestOptions options, int[] promptIds, int[] ids, List<Position> positions, Set<Integer> suppressed) {
    /**
     * One token that the model chose.
     *
     * @param offset its place among the answer's ids
     * @param guessed whether it comes from tokenizing text again, which may split the text otherwise than it was written
     */
    public record Position(int offset, int emitted, Ranking ranking, boolean guessed) {}

    /** Whether each position lists the likeliest tokens, even where the best one was emitted. */
    public boolean distributions() {
        return needsDistributions(options);
    }

    static boolean needsDistributions(RequestOptions options) {
        return options.samples() || SamplerSettings.of(options).penalizes();
    }
}
