package dev.paceproof.judge.repeats;

import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.resume.ContinuationNotes;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What every job's result says first of how its run went: how it was continued, what was repeated, whether its load was cut, and what was left out of its dataset. */
public final class RunWarnings {
    private RunWarnings() {}

    public static List<String> before(List<String> others, TrialEvidence evidence, RuleSet rules) {
        List<String> warnings = new ArrayList<>();
        evidence.continuations().forEach(continuation -> warnings.addAll(ContinuationNotes.of(continuation)));
        warnings.addAll(RepeatWarnings.allOf(evidence));
        CutLoad.requests(evidence, rules)
                .ifPresent(requests -> warnings.add(CutLoad.sentence(evidence.spec(), requests)));
        if (rules.asks(Procedure.WORKLOAD_NOTES)) {
            warnings.addAll(PhaseRecord.distinctNotes(
                    evidence.launches(evidence.spec().baselineName()).stream()
                            .flatMap(launch ->
                                    Stream.ofNullable(launch.record().phases().get(Phase.LOAD)))));
        }
        if (rules.asks(Procedure.HOSTING_FIGURES)) {
            warnings.addAll(HostingWarnings.of(evidence));
        }
        warnings.addAll(others);
        return List.copyOf(warnings);
    }
}
