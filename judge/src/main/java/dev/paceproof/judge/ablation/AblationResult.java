package dev.paceproof.judge.ablation;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.bench.LoadSummary;
import dev.paceproof.judge.verdict.CompareResult;
import dev.paceproof.judge.verdict.TimeSpent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An ablation's result.
 *
 * @param winner the best variant that is correct and shown to be faster; null when there is none
 * @param ranking the variants' labels, best first
 * @param variants in the same order
 */
public record AblationResult(
        int format,
        String kind,
        String runDir,
        String name,
        Outcome outcome,
        @Nullable String winner,
        @Nullable String winnerCommand,
        String summary,
        List<String> reasons,
        List<String> warnings,
        List<String> limits,
        boolean simulated,
        boolean finished,
        Policy.PrimaryMetric primaryMetric,
        int launches,
        int finalists,
        List<String> ranking,
        Map<String, VariantSummary> variants,
        Baseline baseline,
        List<FactorEffect> effects,
        TimeSpent time,
        long seed,
        int judgeVersion) {
    public enum Outcome {
        WINNER,
        NO_WINNER,
        SCREENED,
        INVALID,
        UNFINISHED
    }

    /** The figures are over all its timed launches. */
    public record Baseline(
            String command,
            @Nullable String identity,
            @Nullable LoadSummary metricsSummary,
            VariantSummary.@Nullable Speed speed,
            List<CompareResult.SideFailure> failures) {}
}
