package dev.paceproof.judge.repeats;

import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.resume.ContinuationNotes;
import dev.paceproof.judge.rules.RuleSet;
import java.util.ArrayList;
import java.util.List;

/** What every job's result says first of how its run went: how it was continued, what was repeated, and whether its load was cut. */
public final class RunWarnings {
    private RunWarnings() {}

    public static List<String> before(List<String> others, TrialEvidence evidence, RuleSet rules) {
        List<String> warnings = new ArrayList<>();
        evidence.continuations().forEach(continuation -> warnings.addAll(ContinuationNotes.of(continuation)));
        warnings.addAll(RepeatWarnings.allOf(evidence));
        CutLoad.requests(evidence, rules)
                .ifPresent(requests -> warnings.add(CutLoad.sentence(evidence.spec(), requests)));
        warnings.addAll(others);
        return List.copyOf(warnings);
    }
}
