package dev.paceproof.judge.result;

import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.speed.Goodput;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A tuning's result.
 *
 * @param score the winner's, from fresh pairs, as are its interval and {@code speedup}
 * @param combinations how many the factors span
 * @param variants all that were tried, best first
 * @param proof the last variant to have had fresh pairs, against the baseline
 */
public record TuneResult(
        int format,
        String kind,
        @FreeText String runDir,
        String name,
        Outcome outcome,
        @Nullable String winner,
        @Nullable String winnerCommand,
        @FreeText String summary,
        @FreeText List<String> reasons,
        List<Code> reasonCodes,
        @Nullable List<Untested> untested,
        @FreeText List<String> warnings,
        boolean simulated,
        boolean finished,
        Policy.PrimaryMetric primaryMetric,
        @Nullable Double score,
        @Nullable List<Double> scoreInterval,
        @Nullable Double speedup,
        int launches,
        BigInteger combinations,
        @Nullable Figures baseline,
        Map<String, Variant> variants,
        @Nullable CompareResult proof,
        TimeSpent time,
        long seed,
        int judgeVersion)
        implements SearchResult {
    public enum Outcome {
        WINNER,
        NO_WINNER,
        INVALID,
        UNFINISHED
    }

    /**
     * A combination that was launched.
     *
     * @param levels of the factors that it changes
     * @param screenedScore from its screens; it proves nothing
     * @param figures null for one that got through no screen
     */
    public record Variant(
            String label,
            Map<String, String> levels,
            Verdict verdict,
            @FreeText List<String> reasons,
            List<Code> reasonCodes,
            boolean outOfMemory,
            @Nullable Double screenedScore,
            @Nullable Figures figures,
            String command) {}

    /** Over the timed load of a side's screens. */
    public record Figures(
            int screens,
            double outputTokensPerS,
            @Nullable Summary ttftMs,
            @Nullable Summary itlMs,
            Goodput.@Nullable Best goodput) {}

    @Override
    public int exitStatus() {
        return winner != null ? 0 : outcome == Outcome.INVALID ? Verdict.INVALID.exitStatus() : 1;
    }

    @Override
    public String brief() {
        return Brief.of(winner == null ? Json.word(outcome) : "winner " + winner, speedup, simulated);
    }

    @Override
    public Enum<?> conclusion() {
        return outcome;
    }
}
