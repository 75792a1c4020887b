package dev.paceproof.core.verdict;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.core.trial.CheckOutcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One check's outcome.
 *
 * @param summary a sentence
 * @param divergence the answers that show a failure best
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Gate(
        CheckOutcome.Status status,
        String summary,
        @Nullable Divergence divergence,
        @Nullable FidelityFigures fidelity,
        @Nullable List<CeilingCheck> ceilings) {

    public static Gate passed(String summary) {
        return new Gate(CheckOutcome.Status.PASSED, summary, null, null, null);
    }

    public static Gate failed(String summary, @Nullable Divergence divergence) {
        return new Gate(CheckOutcome.Status.FAILED, summary, divergence, null, null);
    }

    public static Gate notRun(String summary) {
        return new Gate(CheckOutcome.Status.NOT_RUN, summary, null, null, null);
    }

    public Gate with(FidelityFigures figures) {
        return new Gate(status, summary, divergence, figures, ceilings);
    }

    public Gate with(List<CeilingCheck> checks) {
        return new Gate(status, summary, divergence, fidelity, checks);
    }

    public boolean hasFailed() {
        return status == CheckOutcome.Status.FAILED;
    }

    public boolean hasPassed() {
        return status == CheckOutcome.Status.PASSED;
    }
}
