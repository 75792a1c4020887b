package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.spec.Checks;
import dev.paceproof.evidence.spec.GateNames;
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
import dev.paceproof.judge.gates.CanaryGate;
import dev.paceproof.judge.gates.SuiteGate;
import dev.paceproof.judge.gates.SwitchGate;
import dev.paceproof.judge.pairs.TwoSides;
import dev.paceproof.judge.verdict.CompareResult;
import dev.paceproof.judge.verdict.Gate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The last test, of the build that ships.
 *
 * @param sameAsMeasured whether it is made of the very bytes that were measured
 * @param note that, in a sentence
 * @param differences between the measured candidate, as {@code baseline}, and this
 * @param command the user's own {@code smoke}
 */
public record FinalSmoke(
        CheckOutcome.Status status,
        Artifact artifact,
        boolean sameAsMeasured,
        String note,
        List<CompareResult.Difference> differences,
        @Nullable Double firstCompletedResponseSeconds,
        @Nullable SuiteSection protocol,
        ChatSection.@Nullable Chats chatSummary,
        @Nullable CommandOutcome command,
        Map<String, Gate> gates) {
    private static final String LIFECYCLE = "(lifecycle)";
    private static final String COMMAND = "(smoke command)";

    static String side(TrialSpec spec) {
        return spec.sides().getLast().name();
    }

    /** Nothing before its launch. */
    static Optional<FinalSmoke> of(TrialEvidence evidence, Artifact measured) {
        return Labelled.allOf(evidence).stream()
                .filter(each -> each.launch().isFor(Purpose.SMOKE))
                .findFirst()
                .map(each -> of(evidence, measured, each));
    }

    private static FinalSmoke of(TrialEvidence evidence, Artifact measured, Labelled smoke) {
        Side side = evidence.spec().side(side(evidence.spec()));
        TrialEvidence held = new TwoSides(evidence, evidence.spec().baselineName(), side.name()).checked(Purpose.SMOKE);
        Observation seen = smoke.seen().orElseThrow();
        Artifact artifact = Artifact.of(side, seen.files());
        Fingerprint then = requireNonNull(evidence.identity().sides().get(Side.CANDIDATE));
        boolean sameFiles =
                Set.copyOf(seen.files().values()).equals(Set.copyOf(then.files().values()));
        boolean same = sameFiles && artifact.sha256().equals(measured.sha256());
        Side candidate = evidence.spec().side(Side.CANDIDATE);
        List<CompareResult.Difference> differences = side.equals(candidate)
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
        Map<String, Gate> gates = gates(evidence, held, seen.smoke());
        return new FinalSmoke(
                gates.values().stream().anyMatch(Gate::hasFailed)
                        ? CheckOutcome.Status.FAILED
                        : gates.values().stream().allMatch(Gate::hasPassed)
                                ? CheckOutcome.Status.PASSED
                                : CheckOutcome.Status.NOT_RUN,
                artifact,
                same,
                note,
                differences,
                StartupSection.seconds(seen.firstCompletedMs()),
                SuiteSection.of(held, Suite.Kind.PROTOCOL, true).orElse(null),
                ChatSection.chats(evidence.spec().plan(Qualification.class).chat(), List.of(smoke))
                        .orElse(null),
                seen.smoke(),
                gates);
    }

    private static Map<String, Gate> gates(
            TrialEvidence evidence, TrialEvidence held, @Nullable CommandOutcome command) {
        Map<String, Gate> gates = new LinkedHashMap<>();
        gates.put(LIFECYCLE, LifecycleStep.gate(evidence));
        SwitchGate.judge(held).ifPresent(gate -> gates.put(GateNames.SWITCHES, gate));
        Checks checks = evidence.spec().checks();
        checks.canaries().forEach(canary -> gates.put(canary.id(), CanaryGate.judge(held, canary.id())));
        checks.suites().stream()
                .filter(suite -> suite.kind() == Suite.Kind.PROTOCOL)
                .forEach(suite -> gates.put(suite.name(), SuiteGate.judge(held, suite)));
        if (!evidence.spec().plan(Qualification.class).smoke().isEmpty()) {
            gates.put(
                    COMMAND,
                    command == null
                            ? Gate.notRun("The smoke command was not reached.")
                            : command.problem() == null
                                    ? Gate.passed("The smoke command succeeded.")
                                    : Gate.failed("The smoke command " + command.problem() + ".", null));
        }
        return gates;
    }

    List<String> summaries(Predicate<Gate> which) {
        return gates.values().stream()
                .filter(which)
                .map(gate -> "In the final smoke test, "
                        + Sentences.asClause(gate.summary()).replaceFirst("^the candidate", "the shipped build"))
                .toList();
    }
}
