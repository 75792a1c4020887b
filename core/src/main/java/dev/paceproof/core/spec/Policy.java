package dev.paceproof.core.spec;

import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a trial is decided. Shares are fractions: 0.01 is 1%.
 *
 * @param minPairs even, and at least {@link #FEWEST_PAIRS}; so is {@code maxPairs}
 * @param lossyBudget under {@code lossy}, the mean margin that a candidate may add to the baseline's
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
        Ceilings ceilings) {

    /** The interval is unbounded with fewer. */
    public static final int FEWEST_PAIRS = 4;

    /** The one time that the score compares. Those in milliseconds are means over a launch's requests. */
    public enum PrimaryMetric {
        DURATION_S,
        E2E_FROM_SCHEDULE_MS,
        E2E_MS,
        TTFT_MS,
        TPOT_MS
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
        return new Policy(PrimaryMetric.DURATION_S, require, 0.01, 0.05, 6, 20, null, Fidelity.NUMERICAL, 90, 0, none);
    }

    /** How many answers of each pair are scored, so that the first decision has enough. */
    public int scoredAnswersPerPair() {
        return Math.ceilDiv(minScoredAnswers, minPairs);
    }

    Policy with(Ceilings others) {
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
                others);
    }
}
