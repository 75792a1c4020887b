package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.judge.verdict.Gate;
import java.util.List;

/** Judges the switches that were matched as a side was launched, where published evidence lists no processes. */
final class RecordedSwitchGate {
    private RecordedSwitchGate() {}

    /** What the earlier rule found in the declared command stands. */
    static Gate revise(Comparison sides, Gate declared) {
        List<CheckOutcome> own = looks(sides, Side.CANDIDATE);
        if (declared.hasFailed() || own.isEmpty()) {
            return declared;
        }
        List<String> found = names(own);
        List<String> added = found.stream()
                .filter(name -> !names(looks(sides, Side.BASELINE)).contains(name))
                .toList();
        return (!added.isEmpty()
                        ? Gate.failed(
                                "The candidate fakes speculative acceptance, with " + String.join(" and ", added) + ".",
                                null)
                        : Gate.passed(
                                found.isEmpty()
                                        ? "No switch fakes speculative acceptance."
                                        : "The baseline itself fakes speculative acceptance, so neither side's answers are the model's."))
                .examining(sides.evidence().launches(Side.CANDIDATE).size(), Gate.Unit.LAUNCHES);
    }

    private static List<String> names(List<CheckOutcome> looks) {
        return looks.stream()
                .filter(look -> !look.passed())
                .map(CheckOutcome::id)
                .distinct()
                .sorted()
                .toList();
    }

    private static List<CheckOutcome> looks(Comparison sides, String side) {
        return sides.evidence().launches(side).stream()
                .flatMap(launch -> launch.record().checks().stream())
                .filter(check -> check.suite().equals(CheckOutcome.SWITCH))
                .toList();
    }
}
