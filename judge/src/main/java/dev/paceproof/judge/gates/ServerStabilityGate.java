package dev.paceproof.judge.gates;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.verdict.Gate;
import java.util.List;
import java.util.Optional;

/** Fails a checked server that broke off, or that left a task's request with no answer at all. */
final class ServerStabilityGate {
    private ServerStabilityGate() {}

    static Gate judge(TrialEvidence evidence) {
        Optional<Launch> launch = evidence.launches(Side.CANDIDATE).stream().findFirst();
        Failure failure = launch.map(own -> own.record().failure()).orElse(null);
        if (failure != null) {
            return Gate.failed("The server " + failure.message() + ".", null);
        }
        List<RequestRecord> unanswered = launch.stream()
                .flatMap(own -> own.requests(Phase.SUITES).stream())
                .filter(request ->
                        !request.completed() && !String.valueOf(request.error()).startsWith("HTTP "))
                .toList();
        if (!unanswered.isEmpty()) {
            return Gate.failed(
                    "The server failed the request of " + unanswered.getFirst().tier() + ": "
                            + unanswered.getFirst().error() + ".",
                    null);
        }
        return launch.isEmpty()
                ? Gate.notRun("The check was stopped before its end.")
                : Gate.passed("No hang or error.");
    }
}
