package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.TrialEvidence;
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
 * @param morePairsNeeded for an inconclusive trial, how many more would probably settle it
 * @param oddLaunchRate the share of odd launches that this many pairs cannot exclude
 * @param differences what differs between the sides, as captured
 */
public record CompareResult(
        int format,
        String kind,
        String runDir,
        String name,
        Verdict verdict,
        String summary,
        List<String> reasons,
        List<String> warnings,
        List<String> limits,
        boolean simulated,
        boolean finished,
        Policy.PrimaryMetric primaryMetric,
        @Nullable Double score,
        @Nullable List<Double> scoreInterval,
        @Nullable Double speedup,
        int pairs,
        int launches,
        @Nullable Integer morePairsNeeded,
        @Nullable Double oddLaunchRate,
        Map<String, Gate> gates,
        List<SideFailure> failures,
        Map<String, SideResult> sides,
        List<PairResult> pairResults,
        List<Difference> differences,
        TimeSpent time,
        long seed,
        int judgeVersion) {

    public record SideFailure(String side, int block, Failure failure) {
        public static List<SideFailure> allOf(TrialEvidence evidence, String side) {
            return evidence.attempts().stream()
                    .flatMap(attempt -> attempt
                            .launch(side)
                            .map(launch -> launch.record().failure())
                            .stream()
                            .map(failure -> new SideFailure(side, attempt.block(), failure)))
                    .toList();
        }
    }

    /** Null on a side that has no such thing. */
    public record Difference(
            String what,
            @Nullable String baseline,
            @Nullable String candidate) {}
}
