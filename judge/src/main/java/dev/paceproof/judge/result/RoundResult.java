package dev.paceproof.judge.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.judge.result.ablation.VariantVerdict;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A round's result. Entries are labelled by their submissions' ids.
 *
 * @param seedCommitment what the seed and the salt give; it must be the one that was published before the round
 * @param mix the public entropy that was mixed into that seed; null where none was
 * @param limits what the leader's pairs could have missed; null with no leader, and before judge 3
 * @param leader after the round; null for none
 * @param entries best first; none of them counts unless the outcome is {@code scored}
 */
public record RoundResult(
        int format,
        String kind,
        @FreeText String runDir,
        String name,
        Outcome outcome,
        @FreeText String summary,
        @FreeText List<String> reasons,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Code> reasonCodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Untested> untested,
        @FreeText List<String> warnings,

        @FreeText @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        List<String> limits,

        boolean simulated,
        boolean finished,
        String campaignId,
        String manifestHash,
        int ordinal,
        long seed,
        String salt,
        String seedCommitment,
        @JsonInclude(JsonInclude.Include.NON_NULL) Round.@Nullable Mix mix,
        @Nullable String leaderBefore,
        @Nullable String leader,
        Policy.PrimaryMetric primaryMetric,
        Map<String, Entry> entries,
        int launches,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<DisturbedBlock> disturbedBlocks,

        TimeSpent time,
        int judgeVersion)
        implements RunResult {

    @Override
    public int exitStatus() {
        return outcome == Outcome.SCORED ? 0 : Verdict.INVALID.exitStatus();
    }

    @Override
    public String brief() {
        return Json.word(outcome) + ", with " + (leader == null ? "no leader" : leader + " in the lead");
    }

    public enum Outcome {
        SCORED,
        VOID,
        UNFINISHED
    }

    /**
     * One submission in the round.
     *
     * @param judged false when the round could not tell whether it is correct
     * @param finals against the incumbent, as {@code confirmation} is; null for one that had no such pairs
     */
    public record Entry(
            String patchHash,
            String image,
            boolean judged,
            Standing standing,
            @FreeText List<String> reasons,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Code> reasonCodes,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            List<Untested> untested,

            @Nullable Duel finals,
            @Nullable Duel confirmation,
            long failedRequests,
            List<PairTimes> pairTimes,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            LaunchSpeeds launchSpeeds,

            Map<String, Gate> gates) {}

    /**
     * Against the baseline.
     *
     * @param score null unless it is correct and within its ceilings; with no pairs, it comes from the screen
     */
    public record Standing(
            VariantVerdict verdict,
            @Nullable Double score,
            @Nullable List<Double> scoreInterval,
            int pairs,
            @Nullable Double ttftP99Ms,
            @Nullable Double itlP99Ms) {}

    public record Duel(
            Verdict verdict, double score, @Nullable List<Double> scoreInterval, int pairs) {}
}
