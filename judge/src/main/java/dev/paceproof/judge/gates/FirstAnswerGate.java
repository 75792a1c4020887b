package dev.paceproof.judge.gates;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.Gate;
import java.util.List;
import java.util.Optional;

/** Holds the first answer of a launch, and its repeat, to the baseline's first answer. A damaged cache shows here. */
final class FirstAnswerGate {
    private FirstAnswerGate() {}

    /** A failed gate, or nothing. */
    static Optional<Gate> fault(TrialEvidence evidence) {
        Optional<RequestRecord> expected = evidence.launches(Side.BASELINE).stream()
                .flatMap(launch -> launch.requests(Phase.WARM_ANSWER).stream())
                .filter(RequestRecord::completed)
                .findFirst();
        MarginTolerance tolerance = MarginTolerance.of(evidence);
        for (Attempt attempt : evidence.attempts()) {
            for (Phase phase : List.of(Phase.FIRST_ANSWER, Phase.WARM_ANSWER)) {
                Optional<Gate> fault = attempt.launch(Side.CANDIDATE).stream()
                        .flatMap(launch -> launch.requests(phase).stream())
                        .filter(RequestRecord::completed)
                        .flatMap(answer ->
                                expected.map(own -> new AnswerPair(attempt.block(), phase, own, answer)).stream())
                        .flatMap(pair -> fault(tolerance, pair)
                                .map(why -> Gate.failed(
                                        "The candidate's " + Json.word(phase).replace('_', ' ') + " " + why + ".",
                                        pair.divergence()))
                                .stream())
                        .findFirst();
                if (fault.isPresent()) {
                    return fault;
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<String> fault(MarginTolerance tolerance, AnswerPair pair) {
        if (pair.identical() || tolerance.explains(pair)) {
            return Optional.empty();
        }
        return tolerance
                .exceededBy(pair)
                .or(() -> Optional.of("is empty or loops")
                        .filter(_ ->
                                Degeneracy.brokenThroughout(pair.candidate().output())
                                        && !Degeneracy.broken(pair.baseline().output())));
    }
}
