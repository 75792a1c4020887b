package dev.paceproof.judge.ablation;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.CodeFence;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.result.ablation.CanarySummary;
import dev.paceproof.judge.result.ablation.CanarySummary.Mismatch;
import dev.paceproof.judge.verdict.CanaryFigures;
import dev.paceproof.judge.verdict.Gate;

/** Sums up a canary's answers on one variant. */
final class CanarySummaries {
    private CanarySummaries() {}

    static CanarySummary of(Judgement judgement, String id) {
        Gate gate = requireNonNull(judgement.gates().get(id));
        CanaryFigures figures = gate.canary();
        if (figures == null) {
            return new CanarySummary(null, 0, 0, null);
        }
        CanaryFigures.Mismatch first = figures.firstMismatch();
        return new CanarySummary(
                gate.excused() ? null : gate.hasPassed(),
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
