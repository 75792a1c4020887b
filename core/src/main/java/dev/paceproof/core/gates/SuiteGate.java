package dev.paceproof.core.gates;

import static java.util.stream.Collectors.joining;

import dev.paceproof.core.spec.Side;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.CheckOutcome;
import dev.paceproof.core.trial.TrialEvidence;
import dev.paceproof.core.verdict.Gate;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Fails a candidate that fails a suite's check which the baseline passes. */
public final class SuiteGate {
    private SuiteGate() {}

    public static Gate judge(TrialEvidence evidence, String suite) {
        List<CheckOutcome> baseline = outcomes(evidence, Side.BASELINE, suite);
        List<CheckOutcome> candidate = outcomes(evidence, Side.CANDIDATE, suite);
        Set<String> held = ids(baseline, CheckOutcome.Status.PASSED);
        if (held.isEmpty() || candidate.isEmpty()) {
            return Gate.notRun(
                    baseline.isEmpty() || candidate.isEmpty()
                            ? "The " + suite + " suite has not run on both sides."
                            : "The baseline passes no check of the " + suite
                                    + " suite, so none can be held against the candidate.");
        }
        List<CheckOutcome> lost = candidate.stream()
                .filter(check -> check.status() != CheckOutcome.Status.PASSED && held.contains(check.id()))
                .toList();
        if (!lost.isEmpty()) {
            return Gate.failed(
                    "The candidate fails " + suite + " checks that the baseline passes: "
                            + lost.stream()
                                    .map(check -> check.id() + " (" + check.detail() + ")")
                                    .collect(joining("; "))
                            + ".",
                    null);
        }
        return Gate.passed(
                "The candidate passes the " + Format.counted(held.size(), "check") + " that the baseline passes."
                        + listed(" The baseline fails: ", ids(baseline, CheckOutcome.Status.FAILED))
                        + listed(" Not run: ", ids(baseline, CheckOutcome.Status.NOT_RUN)));
    }

    public static List<CheckOutcome> outcomes(TrialEvidence evidence, String side, String suite) {
        return evidence.launches(side).stream()
                .flatMap(launch -> launch.record().checks().stream())
                .filter(check -> check.suite().equals(suite))
                .toList();
    }

    private static Set<String> ids(List<CheckOutcome> outcomes, CheckOutcome.Status status) {
        return outcomes.stream()
                .filter(check -> check.status() == status)
                .map(CheckOutcome::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String listed(String lead, Set<String> ids) {
        return ids.isEmpty() ? "" : lead + String.join(", ", ids) + ".";
    }
}
