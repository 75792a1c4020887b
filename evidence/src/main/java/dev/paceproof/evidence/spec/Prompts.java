package dev.paceproof.evidence.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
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
 * @param reading null with no dataset, and in a spec of the first release, whose rows are sent as text alone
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
        @Nullable DatasetFormat datasetFormat,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Reading reading) {

    /** The tier of a dataset's rows where they are not sorted into any. */
    public static final String ONE_TIER = "dataset";

    public record Reading(DatasetOptions options, DatasetFacts facts) {}

    public Prompts(
            List<Tier> tiers,
            int outputTokens,
            boolean outputTokensGiven,
            double lengthSpread,
            int sharedPrefixTokens,
            int prefixGroups,
            int turns,
            @Nullable String dataset,
            @Nullable DatasetFormat datasetFormat) {
        this(
                tiers,
                outputTokens,
                outputTokensGiven,
                lengthSpread,
                sharedPrefixTokens,
                prefixGroups,
                turns,
                dataset,
                datasetFormat,
                null);
    }

    public Prompts with(@Nullable Reading other) {
        return new Prompts(
                tiers,
                outputTokens,
                outputTokensGiven,
                lengthSpread,
                sharedPrefixTokens,
                prefixGroups,
                turns,
                dataset,
                datasetFormat,
                other);
    }

    /** With what was found of the dataset when a run began, so that only what the user gives can differ from that run's. */
    public Prompts readAs(Prompts recorded) {
        return with(recorded.reading == null ? null : new Reading(options(), recorded.facts()));
    }

    public DatasetOptions options() {
        return reading == null ? DatasetOptions.NONE : reading.options();
    }

    public DatasetFacts facts() {
        return reading == null ? DatasetFacts.ASSUMED : reading.facts();
    }

    public List<String> tierNames() {
        if (dataset == null) {
            return tiers.stream().map(Tier::name).toList();
        }
        return facts().tiers().isEmpty() ? List.of(ONE_TIER) : facts().tiers();
    }

    /** Whether the workload declares or shows prefixes that its requests share, so that the prefix cache stays usable. */
    public boolean usesPrefixCache() {
        return requireNonNullElse(
                options().prefixCache(), sharedPrefixTokens > 0 || turns > 1 || facts().sharedPrefixes());
    }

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
        MOONCAKE,
        PARQUET,
        TURNS,
        OTEL
    }
}
