package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.gates.Comparison;
import dev.paceproof.judge.gates.JudgedGate;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.result.qualification.LifecycleStep;
import dev.paceproof.judge.result.qualification.LifecycleStep.Name;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.verdict.CanaryFigures;
import dev.paceproof.judge.verdict.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the shipped build from its start to its reload. */
final class Lifecycle {
    private Lifecycle() {}

    static List<LifecycleStep> allOf(TrialEvidence evidence) {
        List<LifecycleStep> steps = new ArrayList<>();
        for (Labelled each : Labelled.allOf(evidence)) {
            Launch launch = each.launch();
            Double firstMs = Costs.observed(launch, Observation::firstCompletedMs);
            if (launch.isFor(Purpose.SMOKE)) {
                launch.requests(Phase.FIRST_ANSWER)
                        .forEach(answer -> steps.add(
                                of(Name.INITIAL, requireNonNullElse(firstMs, Latencies.e2eMs(answer)), answer)));
                launch.requests(Phase.WARM_ANSWER)
                        .forEach(answer -> steps.add(of(Name.WARM, Latencies.e2eMs(answer), answer)));
                each.seen()
                        .map(Observation::unloadMs)
                        .ifPresent(ms -> steps.add(new LifecycleStep(Name.UNLOAD, ms / 1000, null, null, null)));
            } else if (launch.isFor(Purpose.RELOAD)) {
                launch.requests(Phase.FIRST_ANSWER).forEach(answer -> steps.add(of(Name.RELOAD, firstMs, answer)));
            }
        }
        return steps;
    }

    private static LifecycleStep of(Name phase, @Nullable Double ms, RequestRecord answer) {
        return new LifecycleStep(
                phase,
                StartupFigures.seconds(ms),
                Format.shortened(answer.text(), 4000),
                answer.finishReason(),
                new CanaryFigures.Usage(answer.inputTokens(), answer.outputTokens()));
    }

    /** The failed gate, if a side's first answers in its launches of one purpose are not the fidelity reference's. */
    static Optional<JudgedGate> firstAnswerFault(TrialEvidence evidence, RuleSet rules, String side, Purpose purpose) {
        TrialEvidence two = new TwoSides(evidence, evidence.spec().baselineName(), side).checked(purpose);
        return rules.gates().firstAnswer().applyTo(Comparison.ofAnswers(two, List.of())).stream()
                .filter(JudgedGate::condemns)
                .findFirst();
    }

    /** The build must get through every step, and answer its first prompt each time as the fidelity reference does. */
    static Gate gate(TrialEvidence evidence, RuleSet rules) {
        String side = SmokeJudgement.side(evidence.spec());
        List<Launch> launches = evidence.launches(side).stream()
                .filter(launch -> launch.isFor(Purpose.SMOKE) || launch.isFor(Purpose.RELOAD))
                .toList();
        for (Launch launch : launches) {
            Failure failure = launch.record().failure();
            if (failure != null) {
                return Gate.failed(
                        "The shipped build " + failure.message()
                                + (launch.isFor(Purpose.RELOAD) ? ", on its reload." : "."),
                        null);
            }
        }
        return Stream.of(Purpose.SMOKE, Purpose.RELOAD)
                .flatMap(purpose -> firstAnswerFault(evidence, rules, side, purpose).map(JudgedGate::outcome).stream())
                .findFirst()
                .orElseGet(() -> !evidence.spec().side(side).launched()
                        ? Gate.passed("It answered twice. A server behind a URL is not unloaded or reloaded.")
                        : evidence.closed(Purpose.RELOAD).isEmpty()
                                ? Gate.notRun("It has not been reloaded.")
                                : Gate.passed("It answered, answered again, unloaded and reloaded."));
    }
}
