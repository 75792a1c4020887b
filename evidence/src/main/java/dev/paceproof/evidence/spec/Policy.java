package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a trial is decided. Shares are fractions: 0.01 is 1%.
 *
 * @param minPairs even, and at least {@link #FEWEST_PAIRS}; so is {@code maxPairs}
 * @param lossyBudget under {@code lossy}, the mean margin that a candidate may add to the baseline's
 * @param maxFailed how many requests under load a candidate may fail in one launch, at a penalty
 * @param untimed whether only correctness is judged; both numbers of pairs are then 1
 * @param interleave whether the sides of a pair take turns; null leaves that to the sides and the load
 * @param damageBudget set only under {@code lossy}
 * @param maxRepeats how many disturbed blocks are repeated; null leaves that to the judge's version
 * @param quick whether the trial stops after its first pair, as a first look
 * @param wholeLoad whether the timed load keeps all its requests under a time budget that is too small for them
 */
public record Policy(
        PrimaryMetric primaryMetric,
        Requirement require,
        double minGain,
        double tolerance,
        int minPairs,
        int maxPairs,
        @Nullable Long maxTimeMs,
        Fidelity fidelity,
        int minScoredAnswers,
        double lossyBudget,
        Ceilings ceilings,
        int maxFailed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean interleave,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean untimed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable DamageBudget damageBudget,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer maxRepeats,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean quick,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean wholeLoad) {
    /** The {@code maxRepeats} of every version of the judge that repeats blocks. */
    public static final int USUAL_REPEATS = 2;

    /** The interval is unbounded with fewer. */
    public static final int FEWEST_PAIRS = 4;

    public static final int MOST_PAIRS = 1000;

    /** The one figure that the score compares; lower is better. Those in milliseconds are means over a launch's requests. */
    public enum PrimaryMetric {
        DURATION_S,
        E2E_FROM_SCHEDULE_MS,
        E2E_MS,
        TTFT_MS,
        TPOT_MS,
        /** Each tier's time against the baseline's, weighted by its share of the requests. */
        WEIGHTED_TIERS,
        /** The median of each request's time against the baseline's. */
        MEDIAN_REQUEST,
        /** Of the side's GPUs, and of the processors where they have a counter. */
        JOULES_PER_TOKEN,
        /** From the side's price for an hour. */
        COST_PER_MILLION_TOKENS,
        /** The most requests a second within the latency ceilings, held as the milliseconds between two of them. */
        GOODPUT;

        /** What a better side takes less of. */
        public String resource() {
            return switch (this) {
                case JOULES_PER_TOKEN -> "energy";
                case COST_PER_MILLION_TOKENS -> "money";
                default -> "time";
            };
        }

        /** What the ratio of two sides is a multiple of. */
        public String merit() {
            return switch (this) {
                case JOULES_PER_TOKEN -> "the tokens a joule";
                case COST_PER_MILLION_TOKENS -> "the tokens for the price";
                case GOODPUT -> "the goodput";
                default -> "the speed";
            };
        }

        /** To follow a figure. It starts with a space. */
        public String unit() {
            return switch (this) {
                case DURATION_S -> " s";
                case JOULES_PER_TOKEN -> " J/token";
                case COST_PER_MILLION_TOKENS -> " per million tokens";
                default -> " ms";
            };
        }
    }

    public enum Requirement {
        FASTER,
        NOT_SLOWER
    }

    public enum Fidelity {
        EXACT,
        NUMERICAL,
        LOSSY
    }

    /** The policy of a workload with no schedule, where nothing else is set. */
    public static Policy defaults(Requirement require) {
        Ceilings none = new Ceilings(new Ceilings.Latency(null, null), new TreeMap<>(), null, null, null);
        return new Policy(
                PrimaryMetric.DURATION_S,
                require,
                0.01,
                0.05,
                FEWEST_PAIRS,
                20,
                null,
                Fidelity.NUMERICAL,
                90,
                0,
                none,
                0,
                null,
                false,
                null,
                null,
                false,
                false);
    }

    /** How many answers of each pair are scored, so that the first decision has enough. */
    public int scoredAnswersPerPair() {
        return Math.ceilDiv(minScoredAnswers, minPairs);
    }

    /** How many tokens a sampled load is topped up to, for the test of the sampler. */
    public long sampledTokens() {
        return 100L * minScoredAnswers;
    }

    public Policy with(Ceilings others) {
        return new Policy(
                primaryMetric,
                require,
                minGain,
                tolerance,
                minPairs,
                maxPairs,
                maxTimeMs,
                fidelity,
                minScoredAnswers,
                lossyBudget,
                others,
                maxFailed,
                interleave,
                untimed,
                damageBudget,
                maxRepeats,
                quick,
                wholeLoad);
    }

    public Policy withBudget(boolean firstLook, int pairs, @Nullable Long timeMs) {
        return new Policy(
                primaryMetric,
                require,
                minGain,
                tolerance,
                minPairs,
                pairs,
                timeMs,
                fidelity,
                minScoredAnswers,
                lossyBudget,
                ceilings,
                maxFailed,
                interleave,
                untimed,
                damageBudget,
                maxRepeats,
                firstLook,
                wholeLoad);
    }

    /** How many pairs the trial takes at the least. */
    public int fewestPairs() {
        return quick ? 1 : minPairs;
    }

    public int mostPairs() {
        return quick ? 1 : maxPairs;
    }
}
