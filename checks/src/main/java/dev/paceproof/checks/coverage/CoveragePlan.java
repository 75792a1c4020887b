package dev.paceproof.checks.coverage;

import dev.paceproof.evidence.trial.CoveragePart;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every side of a run is asked in the coverage pass. It is decided once, from the baseline alone.
 *
 * @param nonce opens the shared prefixes, so that no earlier run has left them in a cache
 * @param budgetMs for one side and its share of the scoring; null under {@code coverage: full}
 * @param expectedMs how much of that the items should take
 * @param reasoningTokens added to the length of the answers that must get past a model's reasoning
 */
public record CoveragePlan(
        String nonce, @Nullable Long budgetMs, long expectedMs, int reasoningTokens, List<Item> items) {
    /**
     * A part, or one rung of the ladder.
     *
     * @param promptTokens of its longest story; 0 where the part has prompts of its own
     * @param answers to each of its steps
     * @param atLimit whether a rung is as long as the baseline's limit allows
     */
    public record Item(CoveragePart part, int promptTokens, int answers, int maxTokens, boolean atLimit) {
        Item(CoveragePart part, int promptTokens, int answers, int maxTokens) {
            this(part, promptTokens, answers, maxTokens, false);
        }
    }
}
