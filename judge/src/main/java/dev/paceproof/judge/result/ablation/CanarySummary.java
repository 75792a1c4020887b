package dev.paceproof.judge.result.ablation;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paceproof.judge.verdict.CanaryFigures;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One canary's answers on one variant.
 *
 * @param passAll whether its gate passed; null when it was skipped
 * @param mismatchCount answers that are none of the baseline's, of which a near-tie fails nothing
 */
public record CanarySummary(
        @Nullable Boolean passAll,
        int repeatsCompleted,
        int mismatchCount,
        @Nullable Mismatch firstMismatch) {
    /**
     * The gate's account of the answer, and more.
     *
     * @param index its line's {@code index} in that phase's file
     * @param normalized the text without a code fence or outer white space
     * @param jsonParsed that text, where it is JSON
     * @param pass what the canary's own grader made of it
     */
    public record Mismatch(
            long index,
            @JsonUnwrapped CanaryFigures.Mismatch answer,
            String normalized,
            double elapsedS,
            @Nullable JsonNode jsonParsed,
            boolean pass) {}
}
