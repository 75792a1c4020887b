package dev.paceproof.evidence.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where prompts come from.
 *
 * @param tiers the shapes of synthetic prompts; unused with a dataset
 * @param outputTokens the length asked for, unless a dataset's row has its own and {@code outputTokensGiven} is false
 * @param lengthSpread each synthetic input and output length is drawn evenly within this share of its nominal one
 * @param sharedPrefixTokens how many of a prompt's tokens are a prefix that its group shares; 0 declares none, and
 *     the engine's prefix cache is then turned off or salted where it can be
 * @param prefixGroups how many different shared prefixes there are
 * @param turns user turns in each synthetic conversation; each turn is one request
 * @param dataset an absolute path
 * @param datasetFormat null detects it
 */
public record Prompts(
        List<Tier> tiers,
        int outputTokens,
        boolean outputTokensGiven,
        double lengthSpread,
        int sharedPrefixTokens,
        int prefixGroups,
        int turns,
        @Nullable String dataset,
        @Nullable DatasetFormat datasetFormat) {

    /**
     * Synthetic prompts of one length.
     *
     * @param inputTokens as the server counts them, chat template included
     * @param weight this tier's share of the requests, relative to the other tiers
     */
    public record Tier(int inputTokens, double weight) {
        public String name() {
            return Integer.toString(inputTokens);
        }
    }

    public enum DatasetFormat {
        JSONL,
        MESSAGES,
        SHAREGPT,
        CSV,
        TEXT,
        MOONCAKE
    }
}
