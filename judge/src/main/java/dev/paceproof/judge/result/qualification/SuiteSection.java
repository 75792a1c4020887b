package dev.paceproof.judge.result.qualification;

import dev.paceproof.evidence.trial.CheckOutcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One side's results over every suite of one kind.
 *
 * @param exactFinalTextMatches answers that are the fidelity reference's own; null on that reference
 * @param nearContext the protocol suite's longest prompt; null in another suite
 */
public record SuiteSection(
        int passed,
        int total,
        List<String> failed,
        List<String> notRun,
        @Nullable Integer exactFinalTextMatches,
        @Nullable NearContext nearContext) {

    public record NearContext(
            CheckOutcome.Status status,
            @Nullable Integer inputTokens,
            @Nullable Integer contextTokens,
            String detail) {}
}
