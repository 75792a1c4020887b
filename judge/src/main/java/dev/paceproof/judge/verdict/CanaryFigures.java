package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.trial.Phase;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one canary's gate saw.
 *
 * @param mismatches answers that are none of the baseline's; with no baseline, wrong ones
 * @param firstMismatch the first that fails the gate, or else the first of all
 */
public record CanaryFigures(
        int answers, int mismatches, @Nullable Mismatch firstMismatch) {
    /**
     * One answer, as it came.
     *
     * @param repeat counts from 1 in its phase
     * @param tokenIds null where the engine gives none
     * @param expected the baseline's nearest answer
     */
    public record Mismatch(
            int block,
            Phase phase,
            int repeat,
            String text,
            @Nullable List<Integer> tokenIds,
            Usage usage,
            @Nullable String finishReason,
            @Nullable String expected) {}

    public record Usage(@Nullable Integer promptTokens, int completionTokens) {}
}
