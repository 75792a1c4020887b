package dev.paceproof.judge.result.ablation;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.judge.result.bench.LoadSummary;
import dev.paceproof.judge.speed.EfficiencyFigures;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.DamageFigures;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.Untested;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one variant.
 *
 * @param stamp when it was first launched, as {@code yyyyMMddHHmmss} in UTC
 * @param rank from 1; null for a variant that is not correct, or was not timed
 * @param score from its pairs alone, as is {@code scoreInterval}, which holds together with the other finalists'
 * @param screenedScore from its one launch in the screen; it ranks, and proves nothing
 * @param screenedInterval how far one launch strays, going by the finalists' pairs; null without those
 * @param identity its fingerprint's key
 * @param levels of the factors; empty for a named variant
 * @param status for the timed load, under {@code metrics}, and for each gate
 * @param artifacts absolute paths; null for a file that was not written
 * @param env as its processes had it, with null for a variable that it lacks and another side sets
 * @param canaries each under its own id
 */
public record VariantSummary(
        String label,
        @Nullable String stamp,
        VariantVerdict verdict,
        @FreeText List<String> reasons,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Code> reasonCodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Untested> untested,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable DamageFigures damage,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable EfficiencyFigures efficiency,
        @Nullable Integer rank,
        @Nullable Double score,
        @Nullable List<Double> scoreInterval,
        @Nullable Double speedup,
        int pairs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable LaunchSpeeds launchSpeeds,
        @Nullable Double screenedScore,
        @Nullable List<Double> screenedInterval,
        String command,
        @Nullable String identity,
        Map<String, String> levels,
        Map<String, Status> status,
        @FreeText Map<String, @Nullable String> artifacts,
        Map<String, @Nullable String> env,
        @Nullable LoadSummary metricsSummary,
        @Nullable Speed speed,
        @JsonAnyGetter @JsonAnySetter Map<String, CanarySummary> canaries,
        Decision decision,
        Map<String, Gate> gates,
        List<SideFailure> failures) {
    public enum Status {
        PASSED,
        FAILED,
        SKIPPED
    }

    /** Means over its timed requests, but for the first, which is over the whole load. */
    public record Speed(
            double outputTokensPerS,
            @Nullable Double decodeTokensPerS,
            @Nullable Double afterFirstChunkTokensPerS,
            @Nullable Double requestTokensPerS,
            @Nullable Double tpotMs,
            @Nullable Double ttftMs) {}

    /**
     * What the gates made of it, whatever its speed.
     *
     * @param acceptedByRequestedGates every gate that the spec asked for ran, and passed
     * @param acceptedByAllGates so did the built-in checks that a spec can leave out
     */
    public record Decision(
            boolean acceptedByRequestedGates,
            boolean acceptedByAllGates,
            List<String> gateFailures,
            List<String> gatesSkipped) {}
}
