package dev.paceproof.judge.result.qualification;

import dev.paceproof.judge.stats.Summary;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Latency on natural prompts, whose answers end where the model ends them.
 *
 * @param pairedMedianReduction that of {@code paired} against the best reference
 * @param paired by reference
 */
public record ChatSection(
        Map<String, Chats> sides, @Nullable Double pairedMedianReduction, Map<String, Paired> paired) {
    /** One side's answers. The labels are those of its launches. */
    public record Chats(
            List<String> labels,
            int processes,
            int warmupsPerPromptPerProcess,
            @Nullable Summary pooledE2eS,
            List<OnPrompt> prompts) {}

    /** The count is of answers with no visible text, as when a model is still thinking at the length limit. */
    public record OnPrompt(
            int index,
            String prompt,
            int n,
            int noFinalAnswer,
            @Nullable Summary e2eS,
            @Nullable Summary firstVisibleS,
            @Nullable Summary outputTokens) {}

    /**
     * Each answer against the reference's to the same prompt in the same block, at the reference's length, so that a
     * shorter answer earns nothing.
     *
     * @param medianReduction the median of 1 − candidate time / reference time over those answers
     * @param score over pairs of launches, as is its interval
     */
    public record Paired(
            int answers,
            int identicalAnswers,
            double medianReduction,
            double score,
            @Nullable List<Double> scoreInterval,
            int pairs,
            List<PairedPrompt> prompts) {}

    public record PairedPrompt(
            int index,
            double medianReduction,
            double score,
            @Nullable List<Double> scoreInterval) {}
}
