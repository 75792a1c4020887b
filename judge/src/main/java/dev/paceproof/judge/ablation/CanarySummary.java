package dev.paceproof.judge.ablation;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.CodeFence;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.verdict.CanaryFigures;
import dev.paceproof.judge.verdict.Gate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One canary's answers on one variant.
 *
 * @param passAll whether its gate passed; null when it was skipped
 * @param mismatchCount answers that are none of the baseline's, of which a near-tie fails nothing
 */
public record CanarySummary(
        @Nullable Boolean passAll,
        int repeatsCompleted,
        int mismatchCount,
        @Nullable Mismatch firstMismatch) {
    /**
     * The gate's account of the answer, and more.
     *
     * @param index its line's {@code index} in that phase's file
     * @param normalized the text without a code fence or outer white space
     * @param jsonParsed that text, where it is JSON
     * @param pass what the canary's own grader made of it
     */
    public record Mismatch(
            long index,
            @JsonUnwrapped CanaryFigures.Mismatch answer,
            String normalized,
            double elapsedS,
            @Nullable JsonNode jsonParsed,
            boolean pass) {}

    static CanarySummary of(Judgement judgement, String id) {
        Gate gate = requireNonNull(judgement.gates().get(id));
        CanaryFigures figures = gate.canary();
        if (figures == null) {
            return new CanarySummary(null, 0, 0, null);
        }
        CanaryFigures.Mismatch first = figures.firstMismatch();
        return new CanarySummary(
                gate.hasPassed(),
                figures.answers(),
                figures.mismatches(),
                first == null ? null : find(judgement.evidence(), id, first));
    }

    private static Mismatch find(TrialEvidence evidence, String id, CanaryFigures.Mismatch first) {
        int canaries = evidence.spec().checks().canaries().size();
        return evidence.attempts().stream()
                .filter(attempt -> attempt.block() == first.block())
                .flatMap(attempt -> attempt.launch(Side.CANDIDATE).stream())
                .flatMap(launch -> launch.requests(first.phase()).stream()
                        .filter(request -> request.tier().equals(id)
                                && request.index() / canaries + 1 == first.repeat()
                                && Format.shortened(request.output(), 4000).equals(first.text()))
                        .map(request -> describe(launch, request, first)))
                .findFirst()
                .orElseThrow();
    }

    private static Mismatch describe(Launch launch, RequestRecord request, CanaryFigures.Mismatch first) {
        String normalized = CodeFence.removed(first.text()).strip();
        return new Mismatch(
                request.index(),
                first,
                normalized,
                Latencies.e2eMs(request) / 1000,
                Json.parsed(normalized).orElse(null),
                launch.record().checks().stream()
                        .anyMatch(check ->
                                check.phase() == first.phase() && check.index() == request.index() && check.passed()));
    }
}
