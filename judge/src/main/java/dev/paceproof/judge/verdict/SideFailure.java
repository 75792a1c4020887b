package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.List;

/** A launch that did not get through its phases. */
public record SideFailure(String side, int block, Failure failure) {
    public static List<SideFailure> allOf(TrialEvidence evidence, String side) {
        return evidence.attempts().stream()
                .flatMap(attempt -> attempt
                        .launch(side)
                        .map(launch -> launch.record().failure())
                        .stream()
                        .map(failure -> new SideFailure(side, attempt.block(), failure)))
                .toList();
    }
}
