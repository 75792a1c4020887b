package dev.paceproof.judge.verdict;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.trial.CheckOutcome;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One check's outcome, with the figures of its kind.
 *
 * @param summary a sentence
 * @param divergence the answers that show a failure best
 * @param sampling by side
 * @param examined null under judge 1
 * @param covers phrases for the verdict's sentence, on what this gate has shown to be correct
 * @param untested what it could not exercise through no fault of the candidate's
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Gate(
        CheckOutcome.Status status,
        @FreeText String summary,
        @Nullable Divergence divergence,
        @Nullable FidelityFigures fidelity,
        @Nullable List<CeilingCheck> ceilings,
        @Nullable CanaryFigures canary,
        @Nullable SuiteFigures suite,
        @Nullable Map<String, SamplingFigures> sampling,
        @Nullable CoverageFigures coverage,
        @Nullable SamplerFigures sampler,
        @Nullable Examined examined,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY) @FreeText
        List<String> covers,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Untested> untested) {

    /** How much a gate's outcome rests on. */
    public record Examined(long count, Unit unit) {}

    public enum Unit {
        LAUNCHES,
        ANSWERS,
        TOKENS,
        TASKS,
        SAMPLES
    }

    private static Gate of(CheckOutcome.Status status, String summary, @Nullable Divergence divergence) {
        return new Gate(
                status, summary, divergence, null, null, null, null, null, null, null, null, List.of(), List.of());
    }

    public static Gate passed(String summary) {
        return of(CheckOutcome.Status.PASSED, summary, null);
    }

    public static Gate failed(String summary, @Nullable Divergence divergence) {
        return of(CheckOutcome.Status.FAILED, summary, divergence);
    }

    /** Where a pass needs this gate, there is then no pass. */
    public static Gate notRun(String summary) {
        return of(CheckOutcome.Status.NOT_RUN, summary, null);
    }

    /** Not run, for a cause that is not the candidate's, such as a baseline that cannot pass it. The verdict stands, and lists it. */
    public static Gate untested(Untested.Behaviour behaviour, String reason) {
        return notRun(reason).leaving(behaviour, reason);
    }

    /** The same figures under another outcome. */
    public Gate as(Gate other) {
        return new Gate(
                other.status,
                other.summary,
                other.divergence,
                fidelity,
                ceilings,
                canary,
                suite,
                sampling,
                coverage,
                sampler,
                examined,
                other.covers,
                other.untested);
    }

    public Gate with(FidelityFigures figures) {
        return new Gate(
                status, summary, divergence, figures, null, null, null, null, null, null, examined, covers, untested);
    }

    public Gate with(List<CeilingCheck> checks) {
        return new Gate(
                status, summary, divergence, null, checks, null, null, null, null, null, examined, covers, untested);
    }

    public Gate with(CanaryFigures figures) {
        return new Gate(
                status, summary, divergence, null, null, figures, null, null, null, null, examined, covers, untested);
    }

    public Gate with(SuiteFigures figures) {
        return new Gate(
                status, summary, divergence, null, null, null, figures, null, null, null, examined, covers, untested);
    }

    public Gate with(Map<String, SamplingFigures> figures) {
        return new Gate(
                status, summary, divergence, null, null, null, null, figures, null, null, examined, covers, untested);
    }

    public Gate with(CoverageFigures figures) {
        return new Gate(
                status, summary, divergence, null, null, null, null, null, figures, null, examined, covers, untested);
    }

    public Gate with(SamplerFigures figures) {
        return new Gate(
                status, summary, divergence, null, null, null, null, null, null, figures, examined, covers, untested);
    }

    public Gate examining(long count, Unit unit) {
        return scoped(new Examined(count, unit), covers, untested);
    }

    /** The phrase reads after "That covers", such as "prompts of up to 8,000 tokens". */
    public Gate covering(String phrase) {
        return scoped(
                examined, Stream.concat(covers.stream(), Stream.of(phrase)).toList(), untested);
    }

    /** With one more behaviour that it did not exercise. */
    public Gate leaving(Untested.Behaviour behaviour, String reason) {
        return scoped(
                examined,
                covers,
                Stream.concat(untested.stream(), Stream.of(new Untested(behaviour, reason)))
                        .toList());
    }

    private Gate scoped(@Nullable Examined count, List<String> shown, List<Untested> left) {
        return new Gate(
                status,
                summary,
                divergence,
                fidelity,
                ceilings,
                canary,
                suite,
                sampling,
                coverage,
                sampler,
                count,
                shown,
                left);
    }

    public boolean hasFailed() {
        return status == CheckOutcome.Status.FAILED;
    }

    public boolean hasPassed() {
        return status == CheckOutcome.Status.PASSED;
    }

    /** Whether it did not run, and has said what that leaves untested. */
    public boolean excused() {
        return status == CheckOutcome.Status.NOT_RUN && !untested.isEmpty();
    }
}
