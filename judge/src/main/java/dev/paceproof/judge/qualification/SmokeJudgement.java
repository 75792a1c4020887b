package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CommandOutcome;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Differences;
import dev.paceproof.judge.compare.Sentences;
import dev.paceproof.judge.gates.Comparison;
import dev.paceproof.judge.gates.GateRule;
import dev.paceproof.judge.gates.JudgedGate;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.result.qualification.Artifact;
import dev.paceproof.judge.result.qualification.FinalSmoke;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.verdict.Difference;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Judges the last test, of the build that ships. */
record SmokeJudgement(FinalSmoke result, List<JudgedGate> gates) {

    private static final String LIFECYCLE = "(lifecycle)";
    private static final String COMMAND = "(smoke command)";

    static String side(TrialSpec spec) {
        return spec.sides().getLast().name();
    }

    /** Nothing before its launch. */
    static Optional<SmokeJudgement> of(TrialEvidence evidence, RuleSet rules, Artifact measured) {
        return Labelled.allOf(evidence).stream()
                .filter(each -> each.launch().isFor(Purpose.SMOKE))
                .findFirst()
                .map(each -> of(evidence, rules, measured, each));
    }

    private static SmokeJudgement of(TrialEvidence evidence, RuleSet rules, Artifact measured, Labelled smoke) {
        Side side = evidence.spec().side(side(evidence.spec()));
        TrialEvidence held = new TwoSides(evidence, evidence.spec().baselineName(), side.name()).checked(Purpose.SMOKE);
        Observation seen = smoke.seen().orElseThrow();
        Artifact artifact = Artifact.of(side, seen.files());
        Fingerprint then = requireNonNull(evidence.identity().sides().get(Side.CANDIDATE));
        boolean sameFiles =
                Set.copyOf(seen.files().values()).equals(Set.copyOf(then.files().values()));
        boolean same = sameFiles && artifact.sha256().equals(measured.sha256());
        Side candidate = evidence.spec().side(Side.CANDIDATE);
        List<Difference> differences = side.equals(candidate)
                ? List.of()
                : Differences.of(new TwoSides(evidence, Side.CANDIDATE, side.name()).checked(Purpose.SMOKE));
        String note;
        if (same) {
            note = !side.launched()
                    ? "The shipped server has the address of the one measured, which is all that a URL shows."
                    : "The shipped artifact is the one measured"
                            + (side.commandLine().equals(candidate.commandLine())
                                    ? "."
                                    : ", though its command line differs.");
        } else {
            note = "The shipped artifact is not the one measured: "
                    + (artifact.sha256().equals(measured.sha256())
                            ? "its program, image, weights or sources differ"
                            : "its hash is %.12s, and the figures are those of %.12s"
                                    .formatted(artifact.sha256(), measured.sha256()))
                    + ". It has had only this smoke test.";
        }
        List<JudgedGate> judged = gates(evidence, rules, held, seen.smoke());
        Map<String, Gate> gates = JudgedGate.byName(judged);
        FinalSmoke result = new FinalSmoke(
                gates.values().stream().anyMatch(Gate::hasFailed)
                        ? CheckOutcome.Status.FAILED
                        : judged.stream().noneMatch(JudgedGate::lacking)
                                ? CheckOutcome.Status.PASSED
                                : CheckOutcome.Status.NOT_RUN,
                artifact,
                same,
                note,
                differences,
                StartupFigures.seconds(seen.firstCompletedMs()),
                SuiteTotals.of(held, rules, Suite.Kind.PROTOCOL, true).orElse(null),
                ChatFigures.chats(evidence.spec().plan(Qualification.class).chat(), List.of(smoke))
                        .orElse(null),
                seen.smoke(),
                gates);
        return new SmokeJudgement(result, judged);
    }

    private static List<JudgedGate> gates(
            TrialEvidence evidence, RuleSet rules, TrialEvidence held, @Nullable CommandOutcome command) {
        List<JudgedGate> gates = new ArrayList<>();
        gates.add(new JudgedGate(LIFECYCLE, GateId.LIFECYCLE, GateRule.Need.PASS, Lifecycle.gate(evidence, rules)));
        List<String> notAsked = evidence.spec().checks().suites().stream()
                .filter(suite -> suite.kind() != Suite.Kind.PROTOCOL)
                .map(Suite::name)
                .toList();
        JudgedGate.allOf(
                        rules.gates().comparison(GateId.SWITCHES, GateId.CANARY, GateId.SUITE),
                        Comparison.ofAnswers(held, List.of()))
                .stream()
                .filter(gate -> !notAsked.contains(gate.name()))
                .forEach(gates::add);
        if (!evidence.spec().plan(Qualification.class).smoke().isEmpty()) {
            gates.add(new JudgedGate(
                    COMMAND,
                    GateId.SMOKE_COMMAND,
                    GateRule.Need.PASS,
                    command == null
                            ? Gate.notRun("The smoke command was not reached.")
                            : command.problem() == null
                                    ? Gate.passed("The smoke command succeeded.")
                                    : Gate.failed("The smoke command " + command.problem() + ".", null)));
        }
        return gates;
    }

    List<Finding> findings(Predicate<JudgedGate> which) {
        return gates.stream()
                .filter(which)
                .map(gate -> gate.finding()
                        .reworded(sentence -> "In the final smoke test, "
                                + Sentences.asClause(sentence).replaceFirst("^the candidate", "the shipped build")))
                .toList();
    }
}
