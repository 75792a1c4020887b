package dev.paceproof.judge.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.Continuation;
import dev.paceproof.judge.speed.EfficiencyFigures;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.DamageFigures;
import dev.paceproof.judge.verdict.Difference;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.PairResult;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.SideResult;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A comparison's result.
 *
 * @param summary the verdict in one sentence
 * @param limits what this trial could have missed
 * @param score 1 − candidate time / baseline time
 * @param scoreInterval null while unbounded
 * @param interleaved whether the sides of a pair took turns; null before judge 3
 * @param morePairsNeeded for an inconclusive trial, how many more would probably settle it
 * @param oddLaunchRate the share of odd launches that this many pairs cannot exclude
 * @param launchSpeeds null when the launches kept to one speed, and before judge 3
 * @param differences what differs between the sides, as captured
 */
public record CompareResult(
        int format,
        String kind,
        @FreeText String runDir,
        String name,
        Verdict verdict,
        @FreeText String summary,
        @FreeText List<String> reasons,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Code> reasonCodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Untested> untested,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable DamageFigures damage,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable EfficiencyFigures efficiency,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Breakdown breakdown,
        @FreeText List<String> warnings,
        @FreeText List<String> limits,
        boolean simulated,
        boolean finished,
        Policy.PrimaryMetric primaryMetric,
        @Nullable Double score,
        @Nullable List<Double> scoreInterval,
        @Nullable Double speedup,
        int pairs,
        int launches,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean interleaved,
        @Nullable Integer morePairsNeeded,
        @Nullable Double oddLaunchRate,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable LaunchSpeeds launchSpeeds,
        Map<String, Gate> gates,
        List<SideFailure> failures,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<DisturbedBlock> disturbedBlocks,

        Map<String, SideResult> sides,
        List<PairResult> pairResults,
        List<Difference> differences,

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
        return verdict.exitStatus();
    }

    @Override
    public String brief() {
        return Brief.of(verdict, speedup, simulated);
    }
}
