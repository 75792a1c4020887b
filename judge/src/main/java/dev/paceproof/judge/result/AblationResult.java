package dev.paceproof.judge.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.Continuation;
import dev.paceproof.judge.result.ablation.FactorEffect;
import dev.paceproof.judge.result.ablation.VariantSummary;
import dev.paceproof.judge.result.bench.LoadSummary;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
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
        @FreeText String runDir,
        String name,
        Outcome outcome,
        @Nullable String winner,
        @Nullable String winnerCommand,
        @FreeText String summary,
        @FreeText List<String> reasons,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Code> reasonCodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Untested> untested,
        @FreeText List<String> warnings,
        @FreeText List<String> limits,
        boolean simulated,
        boolean finished,
        Policy.PrimaryMetric primaryMetric,
        int launches,
        int finalists,
        List<String> ranking,
        Map<String, VariantSummary> variants,
        Baseline baseline,
        List<FactorEffect> effects,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<DisturbedBlock> disturbedBlocks,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Continuation> continuations,

        @JsonInclude(JsonInclude.Include.NON_NULL) @FreeText @Nullable
        String resumeCommand,

        TimeSpent time,
        long seed,
        int judgeVersion)
        implements RunResult {

    @Override
    public int exitStatus() {
        // Scripts rely on 1 for every other ablation with no winner, an invalid one included.
        return winner != null ? 0 : reasonCodes.contains(Code.OWN_FAILURE) ? Verdict.INVALID.exitStatus() : 1;
    }

    @Override
    public String brief() {
        return winner == null
                ? Brief.of(Json.word(outcome), null, simulated)
                : Brief.of(
                        "winner " + winner, requireNonNull(variants.get(winner)).speedup(), simulated);
    }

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
            List<SideFailure> failures) {}
}
