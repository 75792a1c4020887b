package dev.paceproof.judge.verdict;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One reason for a verdict.
 *
 * @param gate the name of the gate that gave it, if one did
 * @param sentence for people; a release may reword it
 */
public record Finding(Code code, @Nullable String gate, String sentence) {
    public Finding(Code code, String sentence) {
        this(code, null, sentence);
    }

    /** For a run whose time budget has ended. */
    public static Finding timeBudgetEnded(TrialEvidence evidence) {
        Ending ending = requireNonNull(evidence.ending());
        return new Finding(
                ending.reason() == Ending.Reason.EVIDENCE_ENDED ? Code.EVIDENCE_ENDED : Code.TIME_BUDGET_ENDED,
                ending.message());
    }

    /** The same finding in other words. */
    public Finding reworded(UnaryOperator<String> change) {
        return new Finding(code, gate, change.apply(sentence));
    }

    public static List<String> sentences(List<Finding> findings) {
        return findings.stream().map(Finding::sentence).toList();
    }

    public static List<Code> codes(List<Finding> findings) {
        return findings.stream().map(Finding::code).toList();
    }
}
