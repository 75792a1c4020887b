package dev.paceproof.checks.coverage;

import dev.paceproof.evidence.trial.CoveragePart;
import dev.paceproof.evidence.trial.ScoringMethod;

/**
 * How fast the baseline answers, and from that what a step should cost.
 *
 * @param requestMs what any request takes, however short
 * @param batchGain how many times faster several answers at once are decoded than one after another; at least 1
 * @param scoring how the baseline will score the answers
 */
record Pace(double requestMs, double promptTokenMs, double outputTokenMs, double batchGain, ScoringMethod scoring) {
    /** Attention makes a token dearer as the context grows. This is where it is taken to cost double. */
    private static final double DOUBLING_TOKENS = 4096;

    /** Stepping starts again at every parting, and wastes what it wrote beyond. */
    private static final double STEPPING_WASTE = 1.5;

    double prefillMs(int promptTokens) {
        return requestMs + promptTokens * promptTokenMs * (1 + promptTokens / DOUBLING_TOKENS / 2);
    }

    /** For one side, with half of the scoring. Every answer is taken to need a score, and no prefix to be cached. */
    double costMs(CoverageStep step) {
        double gain = step.slots() == 1 ? 1 : Math.min(step.slots(), batchGain);
        return step.questions().stream()
                .mapToDouble(question -> costMs(
                        step.part(),
                        question.promptTokens(),
                        prefillMs(question.promptTokens()),
                        question.maxTokens(),
                        gain))
                .sum();
    }

    double costMs(CoveragePart part, int promptTokens, double prefillMs, int maxTokens, double gain) {
        double decodeMs = maxTokens * outputTokenMs * (1 + Math.min(1, promptTokens / DOUBLING_TOKENS));
        double scoringMs = !part.scored()
                ? 0
                : switch (scoring) {
                    case PROMPT_LOGPROBS -> 2 * (prefillMs + maxTokens * promptTokenMs);
                    case STEPPING -> prefillMs + 2 * STEPPING_WASTE * decodeMs;
                    case TEXT -> 0;
                };
        return prefillMs + decodeMs / gain + scoringMs / 2;
    }
}
