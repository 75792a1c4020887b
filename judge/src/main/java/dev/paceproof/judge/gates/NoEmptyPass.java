package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.ScoringMethod;
import dev.paceproof.judge.verdict.FidelityFigures;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SamplingFigures;
import dev.paceproof.judge.verdict.SuiteFigures;
import dev.paceproof.judge.verdict.Untested.Behaviour;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes the outcome of one of judge 1's gates, counts what it rests on, and turns a pass that rests on nothing into what
 * it is: untested. A failure always stands.
 */
final class NoEmptyPass {
    /** A quality suite cannot fail a candidate that has fewer tasks to lose. */
    private static final int FEWEST_QUALITY_TASKS = 3;

    private NoEmptyPass() {}

    static GateRule of(GateRule rule) {
        return rule.then((sides, name, gate) -> switch (rule.id()) {
            case STABILITY -> gate.examining(launches(sides), Gate.Unit.LAUNCHES);
            case SWITCHES -> switches(sides, gate).examining(launches(sides), Gate.Unit.LAUNCHES);
            case CANARY ->
                canary(sides, name, gate)
                        .examining(gate.canary() == null ? 0 : gate.canary().answers(), Gate.Unit.ANSWERS);
            case OUTPUT -> gate.examining(answers(sides), Gate.Unit.ANSWERS);
            case TOKEN_COUNTS ->
                excused(gate, Behaviour.TOKEN_COUNTS)
                        .examining(
                                sides.answersUnderLoad().stream()
                                        .filter(pair -> pair.identical()
                                                || sides.sample()
                                                        .score(pair)
                                                        .filter(score -> score.candidate()
                                                                        .recount()
                                                                != null)
                                                        .isPresent())
                                        .count(),
                                Gate.Unit.ANSWERS);
            case RIDERS -> riders(sides, gate);
            case SAMPLING -> sampling(gate);
            case SUITE -> suite(sides, name, gate);
            case CEILINGS ->
                excused(gate, Behaviour.CEILING)
                        .examining(
                                requireNonNull(gate.ceilings()).stream()
                                        .mapToLong(check -> check.candidate().samples())
                                        .sum(),
                                Gate.Unit.SAMPLES);
            case MATCH -> match(sides, gate);
            default -> gate;
        });
    }

    private static boolean alone(Comparison sides) {
        return sides.evidence().spec().sides().size() == 1;
    }

    private static long launches(Comparison sides) {
        return sides.evidence().launches(Side.CANDIDATE).size();
    }

    private static long answers(Comparison sides) {
        return alone(sides)
                ? sides.evidence().launches(Side.CANDIDATE).stream()
                        .flatMap(launch -> launch.requests(Phase.LOAD).stream())
                        .filter(RequestRecord::completed)
                        .count()
                : sides.answersUnderLoad().size();
    }

    /** For a gate that no verdict waits for. */
    private static Gate excused(Gate gate, Behaviour behaviour) {
        return gate.hasPassed() || gate.hasFailed() ? gate : gate.leaving(behaviour, gate.summary());
    }

    private static Gate switches(Comparison sides, Gate gate) {
        boolean seen = sides.evidence().launches(Side.CANDIDATE).stream()
                .anyMatch(launch -> !launch.record().processes().isEmpty());
        return gate.hasPassed() && !seen
                ? Gate.untested(
                        Behaviour.SWITCHES,
                        "The candidate's processes are not in the evidence, so only its declared command was read for switches.")
                : gate;
    }

    private static Gate canary(Comparison sides, String id, Gate gate) {
        if (alone(sides)) {
            return gate.canary() == null ? gate : excused(gate, Behaviour.CANARY);
        }
        return gate.hasPassed()
                        && CanaryAnswer.allOf(sides.evidence(), Side.BASELINE, id).stream()
                                .noneMatch(CanaryAnswer::right)
                ? gate.as(Gate.untested(
                        Behaviour.CANARY,
                        "The baseline itself gets " + id
                                + " wrong, so that shows only that the candidate answers alike."))
                : gate;
    }

    private static Gate riders(Comparison sides, Gate gate) {
        List<CheckOutcome> graded = sides.pairs().stream()
                .flatMap(pair -> pair.baseline().record().checks().stream())
                .filter(check -> check.suite().equals(CheckOutcome.RIDERS))
                .toList();
        return (gate.hasPassed() && graded.stream().noneMatch(CheckOutcome::passed)
                        ? Gate.untested(
                                Behaviour.RIDERS,
                                "The baseline itself got none of the " + Format.counted(graded.size(), "spot check")
                                        + " among the timed requests right.")
                        : gate)
                .examining(graded.size(), Gate.Unit.ANSWERS);
    }

    private static Gate sampling(Gate gate) {
        Map<String, SamplingFigures> sides = requireNonNullElse(gate.sampling(), Map.of());
        SamplingFigures candidate = sides.get(Side.CANDIDATE);
        return Optional.ofNullable(sides.get(Side.BASELINE))
                .flatMap(SamplingGate::fault)
                .filter(_ -> gate.hasPassed())
                .map(fault -> gate.as(Gate.untested(
                        Behaviour.TEMPERATURE,
                        "The baseline itself " + fault + ", so the candidate's sampling could not be compared.")))
                .orElse(gate)
                .examining(candidate == null ? 0 : 3L * candidate.prompts(), Gate.Unit.ANSWERS);
    }

    private static Gate suite(Comparison sides, String name, Gate gate) {
        SuiteFigures figures = requireNonNull(gate.suite());
        int run = figures.total() - figures.notRunIds().size();
        Suite suite = sides.checks().suites().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        boolean reached = sides.evidence().spec().sides().stream()
                .allMatch(side -> sides.evidence().launches(side.name()).stream()
                        .anyMatch(launch -> launch.phases().containsKey(Phase.SUITES)));
        if (gate.hasFailed() || !reached) {
            return gate.examining(run, Gate.Unit.TASKS);
        }
        if (alone(sides)) {
            return (gate.hasPassed()
                            ? withTasksLeft(
                                    gate,
                                    name,
                                    figures.total() - figures.passed(),
                                    "did not run, or depend on the model")
                            : gate.leaving(Behaviour.SUITE, name + ": " + gate.summary()))
                    .examining(run, Gate.Unit.TASKS);
        }
        SuiteRun baseline = new SuiteRun(sides.evidence(), Side.BASELINE, suite);
        SuiteRun candidate = new SuiteRun(sides.evidence(), Side.CANDIDATE, suite);
        int passable = baseline.tasks(baseline::passes).size();
        int held = baseline.tasks(task -> baseline.passes(task) && (candidate.passes(task) || candidate.fails(task)))
                .size();
        int fewest = suite.kind() == Suite.Kind.QUALITY ? Math.min(FEWEST_QUALITY_TASKS, figures.total()) : 1;
        Gate outcome = passable < fewest
                ? gate.as(Gate.untested(
                        Behaviour.SUITE,
                        "The baseline itself passes " + passable + " of the "
                                + Format.counted(figures.total(), name + " task")
                                + ", so the candidate had too little to lose."))
                : held < fewest
                        ? gate.as(Gate.notRun("The candidate could run " + held + " of the "
                                + Format.counted(passable, name + " task") + " that the baseline passes."))
                        : withTasksLeft(gate, name, figures.total() - held, "did not run, or the baseline fails them");
        return outcome.examining(held, Gate.Unit.TASKS);
    }

    private static Gate withTasksLeft(Gate gate, String name, int left, String why) {
        int total = requireNonNull(gate.suite()).total();
        Gate covering = gate.covering(Format.counted(total - left, name + " task"));
        return left == 0
                ? covering
                : covering.leaving(
                        Behaviour.SUITE, left + " of the " + Format.counted(total, name + " task") + " " + why + ".");
    }

    private static Gate match(Comparison sides, Gate gate) {
        FidelityFigures figures = gate.fidelity();
        if (alone(sides) || figures == null) {
            return (alone(sides) ? excused(gate, Behaviour.REFERENCE) : gate).examining(0, Gate.Unit.TOKENS);
        }
        long tokens = sides.answersUnderLoad().stream()
                .mapToLong(pair -> pair.identical()
                        ? GreedyFidelityGate.sharedTokens(pair)
                        : pair.divergence().position() + 1)
                .sum();
        boolean byText = figures.method() == ScoringMethod.TEXT;
        Gate outcome = gate;
        if (gate.hasPassed()) {
            if (2 * tokens < sides.answersUnderLoad().size()) {
                outcome = gate.as(Gate.notRun("The answers hold too little text to compare with the reference's."));
            } else if (GreedyFidelityGate.tooManyToPass(
                    figures.suspectAnswers(),
                    figures.scoredAnswers(),
                    byText && sides.policy().fidelity() == Policy.Fidelity.LOSSY ? 0.5 : 1.0 / 7)) {
                outcome = gate.as(GreedyFidelityGate.unsettled(figures.suspectAnswers(), figures.scoredAnswers()));
            } else {
                outcome = gate.covering("greedy answers under load");
                outcome = byText
                        ? outcome.leaving(
                                Behaviour.MARGINS,
                                "The reference has no log-probabilities, so only gross damage would show.")
                        : outcome;
                if (sides.answersUnderLoad().stream()
                        .allMatch(pair -> AfterReasoning.endsInReasoning(pair.baseline()))) {
                    outcome = outcome.leaving(
                            Behaviour.AFTER_REASONING,
                            "The model thinks, and no answer under load got past its reasoning. Raise --output-tokens.");
                }
            }
        }
        return outcome.examining(tokens, Gate.Unit.TOKENS);
    }
}
