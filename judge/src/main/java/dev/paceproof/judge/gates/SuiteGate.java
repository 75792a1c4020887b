package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.Divergence;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SuiteFigures;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds a candidate to the baseline's results in a long suite. What the baseline fails too is only reported. */
final class SuiteGate {
    /** Nine losses against no gain reach it. */
    private static final double PARITY_LEVEL = 0.002;

    private static final int FEWEST_TO_LOSE_ALL = 3;
    private static final int MOST_NAMED = 8;

    private final Suite suite;
    private final SuiteRun baseline;
    private final SuiteRun candidate;
    private final MarginTolerance tolerance;

    private SuiteGate(TrialEvidence evidence, Suite suite) {
        this.suite = suite;
        baseline = new SuiteRun(evidence, Side.BASELINE, suite);
        candidate = new SuiteRun(evidence, Side.CANDIDATE, suite);
        tolerance = MarginTolerance.of(evidence);
    }

    static Gate judge(TrialEvidence evidence, Suite suite) {
        SuiteGate gate = new SuiteGate(evidence, suite);
        if (!gate.baseline.ran() || !gate.candidate.ran()) {
            return Gate.notRun("The " + suite.name() + " suite has not run on both sides.")
                    .with(gate.candidate.figures(null));
        }
        SuiteFigures figures = gate.candidate.figures(gate.baseline);
        return gate.judge(figures, requireNonNull(figures.baseline())).with(figures);
    }

    /** With no baseline, nothing tells a weak model from a damaged one, so only what needs no skill can fail. */
    static Gate judgeAlone(TrialEvidence evidence, Suite suite) {
        SuiteRun run = new SuiteRun(evidence, Side.CANDIDATE, suite);
        SuiteFigures figures = run.figures(null);
        List<Task> broken = run.tasks(task -> run.fails(task) && !task.skill());
        String tally = figures.passed() + " of " + figures.total() + " pass.";
        if (!broken.isEmpty()) {
            return Gate.failed("The server fails " + explained(broken, run) + ". " + tally, null)
                    .with(figures);
        }
        if (!run.ran()) {
            return Gate.notRun(
                            "No task could be run: " + run.detail(suite.tasks().getFirst()) + ".")
                    .with(figures);
        }
        if (run.tasks(task -> run.passes(task) && !task.skill()).isEmpty()
                && !figures.failedIds().isEmpty()) {
            return Gate.notRun(tally + " With no reference, that is reported and not judged.")
                    .with(figures);
        }
        return Gate.passed(tally
                        + listed(" Failed, and not judged, since they depend on the model: ", figures.failedIds())
                        + listed(" Not run: ", figures.notRunIds()))
                .with(figures);
    }

    /** The answers that both sides completed, of the tasks that depend on the model. */
    static List<AnswerPair> answers(TrialEvidence evidence, Suite suite) {
        SuiteGate gate = new SuiteGate(evidence, suite);
        return gate.candidate.tasks(Task::skill).stream()
                .flatMap(task -> gate.pair(task).stream())
                .toList();
    }

    private Gate judge(SuiteFigures figures, SuiteFigures.Parity parity) {
        List<Task> lost = candidate.tasks(task -> candidate.fails(task) && baseline.passes(task));
        List<Task> inexcusable =
                candidate.tasks(task -> errsAlone(task) || (lost.contains(task) && !mayBeChance(task)));
        String tally = figures.passed() + " of " + figures.total() + " pass, and " + parity.passed()
                + " on the baseline; " + figures.exactMatches() + " answers are the baseline's.";
        if (!inexcusable.isEmpty()) {
            return Gate.failed(
                    "The candidate fails " + suite.name() + " tasks where the baseline does not: "
                            + explained(inexcusable, candidate) + ". " + tally,
                    divergence(inexcusable));
        }
        if (parity.chance() <= PARITY_LEVEL || (lost.size() >= FEWEST_TO_LOSE_ALL && figures.passed() == 0)) {
            return Gate.failed(
                    "The candidate loses " + Format.counted(lost.size(), suite.name() + " task") + " and gains "
                            + parity.gainedIds().size() + ", which is no chance. " + tally,
                    divergence(lost));
        }
        return Gate.passed(tally
                + listed(" Lost, within chance: ", parity.lostIds())
                + (suite.kind() == Suite.Kind.PROTOCOL ? listed(" The baseline fails: ", parity.failedIds()) : "")
                + listed(" Not run: ", figures.notRunIds()));
    }

    private boolean errsAlone(Task task) {
        return candidate.fails(task)
                && candidate
                        .request(task)
                        .filter(request -> !request.completed())
                        .isPresent()
                && baseline.request(task).filter(RequestRecord::completed).isPresent();
    }

    /** A quality task has the benefit of the doubt, and is left to the paired test. A protocol task does not. */
    private boolean mayBeChance(Task task) {
        Predicate<AnswerPair> chance = suite.kind() == Suite.Kind.PROTOCOL
                ? tolerance::explains
                : pair -> tolerance.exceededBy(pair).isEmpty();
        return task.skill() && pair(task).filter(chance).isPresent();
    }

    private Optional<AnswerPair> pair(Task task) {
        return candidate.against(baseline, task);
    }

    private @Nullable Divergence divergence(List<Task> tasks) {
        return tasks.stream()
                .flatMap(task -> pair(task).stream())
                .filter(pair -> !pair.identical())
                .findFirst()
                .map(AnswerPair::divergence)
                .orElse(null);
    }

    private static String explained(List<Task> tasks, SuiteRun run) {
        int named = Math.min(3, tasks.size());
        return tasks.stream()
                        .limit(named)
                        .map(task -> task.id() + " (" + run.detail(task) + ")")
                        .collect(joining("; "))
                + (tasks.size() > named ? "; and " + (tasks.size() - named) + " more" : "");
    }

    private static String listed(String lead, List<String> ids) {
        return ids.isEmpty()
                ? ""
                : lead
                        + ids.stream().limit(MOST_NAMED).collect(joining(", "))
                        + (ids.size() > MOST_NAMED ? " and " + (ids.size() - MOST_NAMED) + " more." : ".");
    }
}
