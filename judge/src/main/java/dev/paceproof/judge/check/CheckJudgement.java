package dev.paceproof.judge.check;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Reference;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.compare.Sentences;
import dev.paceproof.judge.gates.CanaryGate;
import dev.paceproof.judge.gates.MatchGate;
import dev.paceproof.judge.gates.OutputGate;
import dev.paceproof.judge.gates.SamplingGate;
import dev.paceproof.judge.gates.SuiteGate;
import dev.paceproof.judge.gates.TokenCountGate;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.pairs.ScoredSample;
import dev.paceproof.judge.verdict.CheckResult;
import dev.paceproof.judge.verdict.Gate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges a check of one server, by the rules of {@link Judgement#VERSION}. A reference stands as the baseline of a
 * single pair, so the gates are those of a comparison.
 */
public final class CheckJudgement {
    public static final String KIND = "check";

    private final TrialEvidence evidence;
    private final @Nullable Reference reference;
    private final Checks checks;
    private final Map<String, Gate> gates = new LinkedHashMap<>();

    private CheckJudgement(TrialEvidence evidence, @Nullable Reference reference) {
        this.evidence = evidence;
        this.reference = reference;
        checks = evidence.spec().checks();
    }

    public static CheckResult of(TrialEvidence evidence, @Nullable Reference reference) {
        Judgement.requireKnownVersion(evidence);
        CheckJudgement judgement = new CheckJudgement(evidence, reference);
        judgement.gates.put(GateNames.STABILITY, judgement.stability());
        if (reference == null) {
            judgement.judgeAlone();
        } else {
            judgement.judgeAgainst(reference);
        }
        return judgement.result();
    }

    private Optional<Launch> launch() {
        return evidence.launches(Side.CANDIDATE).stream().findFirst();
    }

    private Gate stability() {
        Failure failure = launch().map(launch -> launch.record().failure()).orElse(null);
        if (failure != null) {
            return Gate.failed("The server " + failure.message() + ".", null);
        }
        List<RequestRecord> unanswered = launch().stream()
                .flatMap(launch -> launch.requests(Phase.SUITES).stream())
                .filter(request ->
                        !request.completed() && !String.valueOf(request.error()).startsWith("HTTP "))
                .toList();
        if (!unanswered.isEmpty()) {
            return Gate.failed(
                    "The server failed the request of " + unanswered.getFirst().tier() + ": "
                            + unanswered.getFirst().error() + ".",
                    null);
        }
        return launch().isEmpty()
                ? Gate.notRun("The check was stopped before its end.")
                : Gate.passed("No hang or error.");
    }

    private void judgeAlone() {
        checks.canaries().forEach(canary -> gates.put(canary.id(), CanaryGate.judgeAlone(evidence, canary)));
        gates.put(
                GateNames.OUTPUT,
                OutputGate.judgeAlone(
                        launch().map(launch -> launch.requests(Phase.LOAD)).orElse(List.of())));
        if (checks.samplingPrompts() > 0) {
            gates.put(GateNames.SAMPLING, SamplingGate.judgeAlone(evidence));
        }
        checks.suites().forEach(suite -> gates.put(suite.name(), SuiteGate.judgeAlone(evidence, suite)));
        gates.put(
                GateNames.MATCH,
                Gate.notRun("There is no reference. Record one with --save, and give it with --against."));
    }

    private void judgeAgainst(Reference saved) {
        List<Launch> launches =
                Stream.concat(Stream.of(saved.asBaseline()), launch().stream()).toList();
        TrialEvidence both = new TrialEvidence(
                evidence.runDir(),
                evidence.header(),
                evidence.spec(),
                evidence.identity(),
                List.of(new Attempt(1, 1, null, launches)),
                null);
        List<AnswerPair> answers = launch().map(
                        own -> new LaunchPair(1, Side.BASELINE, launches.getFirst(), own).answersUnderLoad())
                .orElse(List.of());
        checks.canaries().forEach(canary -> gates.put(canary.id(), CanaryGate.judge(both, canary.id())));
        gates.put(GateNames.OUTPUT, OutputGate.judge(answers));
        gates.put(GateNames.TOKEN_COUNTS, TokenCountGate.judge(both, answers, new ScoredSample(both, List.of())));
        if (checks.samplingPrompts() > 0) {
            gates.put(GateNames.SAMPLING, SamplingGate.judge(both));
        }
        checks.suites().forEach(suite -> gates.put(suite.name(), SuiteGate.judge(both, suite)));
        gates.put(GateNames.MATCH, MatchGate.judge(both, answers));
    }

    private CheckResult result() {
        List<String> reasons = gates.entrySet().stream()
                .filter(gate -> gate.getValue().hasFailed()
                        || (gate.getKey().equals(GateNames.STABILITY)
                                && !gate.getValue().hasPassed()))
                .map(gate -> gate.getKey() + ": " + gate.getValue().summary())
                .toList();
        Capabilities engine = evidence.engine(Side.CANDIDATE).orElse(null);
        Capabilities saved =
                reference == null ? null : reference.launch().record().capabilities();
        boolean simulated = engine != null && engine.simulated();
        String summary = reasons.isEmpty()
                ? "The server passes" + (reference == null ? "" : ", and matches the reference")
                        + Sentences.inBrackets(Sentences.notRun(gates)) + "."
                : "The check fails: " + Sentences.asClause(reasons.getFirst());
        List<String> warnings = new ArrayList<>();
        if (engine != null && saved != null && !engine.model().equals(saved.model())) {
            warnings.add(
                    "The reference's model is " + saved.model() + ", and this server's is " + engine.model() + ".");
        }
        return new CheckResult(
                RunHeader.FORMAT,
                KIND,
                evidence.runDir(),
                reasons.isEmpty(),
                (simulated ? "Simulated: " : "") + summary,
                reasons,
                warnings,
                simulated,
                evidence.spec().side(Side.CANDIDATE).url().orElse(null),
                engine,
                reference == null
                        ? null
                        : new CheckResult.Origin(
                                reference.header().id(), reference.header().createdAt(), saved),
                gates,
                evidence.header().seed(),
                Judgement.VERSION);
    }
}
