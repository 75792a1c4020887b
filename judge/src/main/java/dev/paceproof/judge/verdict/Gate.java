package dev.paceproof.judge.verdict;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.trial.CheckOutcome;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One check's outcome, with the figures of its kind.
 *
 * @param summary a sentence
 * @param divergence the answers that show a failure best
 * @param sampling by side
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
        @Nullable Map<String, SamplingFigures> sampling) {

    private static Gate of(CheckOutcome.Status status, String summary, @Nullable Divergence divergence) {
        return new Gate(status, summary, divergence, null, null, null, null, null);
    }

    public static Gate passed(String summary) {
        return of(CheckOutcome.Status.PASSED, summary, null);
    }

    public static Gate failed(String summary, @Nullable Divergence divergence) {
        return of(CheckOutcome.Status.FAILED, summary, divergence);
    }

    public static Gate notRun(String summary) {
        return of(CheckOutcome.Status.NOT_RUN, summary, null);
    }

    public Gate with(FidelityFigures figures) {
        return new Gate(status, summary, divergence, figures, null, null, null, null);
    }

    public Gate with(List<CeilingCheck> checks) {
        return new Gate(status, summary, divergence, null, checks, null, null, null);
    }

    public Gate with(CanaryFigures figures) {
        return new Gate(status, summary, divergence, null, null, figures, null, null);
    }

    public Gate with(SuiteFigures figures) {
        return new Gate(status, summary, divergence, null, null, null, figures, null);
    }

    public Gate with(Map<String, SamplingFigures> figures) {
        return new Gate(status, summary, divergence, null, null, null, null, figures);
    }

    public boolean hasFailed() {
        return status == CheckOutcome.Status.FAILED;
    }

    public boolean hasPassed() {
        return status == CheckOutcome.Status.PASSED;
    }
}
