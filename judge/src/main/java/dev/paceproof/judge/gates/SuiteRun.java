package dev.paceproof.judge.gates;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.suite.Task;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.SuiteFigures;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.jspecify.annotations.Nullable;

/** One side's go at one suite. Where a block was repeated, the first outcome stands, so a failure is not retried away. */
final class SuiteRun {
    private record Graded(
            int block, CheckOutcome outcome, @Nullable RequestRecord request) {}

    private final Suite suite;
    private final Map<String, Graded> graded = new HashMap<>();

    SuiteRun(TrialEvidence evidence, String side, Suite suite) {
        this.suite = suite;
        for (Attempt attempt : evidence.attempts()) {
            attempt.launch(side).ifPresent(launch -> {
                Map<Long, RequestRecord> requests = new HashMap<>();
                launch.requests(Phase.SUITES).forEach(request -> requests.put(request.index(), request));
                launch.record().checks().stream()
                        .filter(check -> check.suite().equals(suite.name()))
                        .forEach(check -> graded.putIfAbsent(
                                check.id(),
                                new Graded(
                                        attempt.block(),
                                        check,
                                        check.phase() == null ? null : requests.get(check.index()))));
            });
        }
    }

    boolean ran() {
        return graded.values().stream().anyMatch(each -> each.outcome().status() != CheckOutcome.Status.NOT_RUN);
    }

    CheckOutcome.Status status(Task task) {
        Graded each = graded.get(task.id());
        return each == null ? CheckOutcome.Status.NOT_RUN : each.outcome().status();
    }

    boolean passes(Task task) {
        return status(task) == CheckOutcome.Status.PASSED;
    }

    boolean fails(Task task) {
        return status(task) == CheckOutcome.Status.FAILED;
    }

    String detail(Task task) {
        Graded each = graded.get(task.id());
        return each == null ? "the suite was not reached" : each.outcome().detail();
    }

    Optional<RequestRecord> request(Task task) {
        return Optional.ofNullable(graded.get(task.id())).map(Graded::request);
    }

    /** This side's completed answer beside the baseline's. */
    Optional<AnswerPair> against(SuiteRun baseline, Task task) {
        return request(task)
                .filter(RequestRecord::completed)
                .flatMap(own -> baseline.request(task)
                        .filter(RequestRecord::completed)
                        .map(other -> new AnswerPair(
                                requireNonNull(graded.get(task.id())).block(), Phase.SUITES, other, own)));
    }

    List<Task> tasks(Predicate<Task> which) {
        return suite.tasks().stream().filter(which).toList();
    }

    List<String> ids(Predicate<Task> which) {
        return tasks(which).stream().map(Task::id).toList();
    }

    SuiteFigures figures(@Nullable SuiteRun baseline) {
        Map<String, SuiteFigures.Tally> categories = new LinkedHashMap<>();
        for (Task task : suite.tasks()) {
            categories.computeIfAbsent(task.category(), category -> {
                Predicate<Task> within = each -> each.category().equals(category);
                return new SuiteFigures.Tally(
                        tasks(within.and(this::passes)).size(),
                        tasks(within).size(),
                        baseline == null
                                ? null
                                : tasks(within.and(baseline::passes)).size());
            });
        }
        Map<String, String> details = new LinkedHashMap<>();
        tasks(task -> !passes(task)).forEach(task -> details.put(task.id(), detail(task)));
        return new SuiteFigures(
                tasks(this::passes).size(),
                suite.tasks().size(),
                ids(this::fails),
                ids(task -> status(task) == CheckOutcome.Status.NOT_RUN),
                categories,
                details,
                baseline == null
                        ? null
                        : tasks(task -> against(baseline, task)
                                        .filter(AnswerPair::identical)
                                        .isPresent())
                                .size(),
                baseline == null ? null : parity(baseline));
    }

    private SuiteFigures.Parity parity(SuiteRun baseline) {
        List<String> lost = ids(task -> fails(task) && baseline.passes(task));
        List<String> gained = ids(task -> passes(task) && baseline.fails(task));
        double chance = lost.isEmpty()
                ? 1
                : BinomialDistribution.of(lost.size() + gained.size(), 0.5).survivalProbability(lost.size() - 1);
        // Rounded, so that a later version of the library recomputes the same figure.
        return new SuiteFigures.Parity(
                tasks(baseline::passes).size(), ids(baseline::fails), lost, gained, Math.round(chance * 1e9) / 1e9);
    }
}
