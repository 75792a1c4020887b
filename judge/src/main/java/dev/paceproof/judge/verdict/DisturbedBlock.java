package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Disturbance;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.List;
import java.util.Optional;

/**
 * A block whose timing the host disturbed.
 *
 * @param setAside whether its times were left out, for another block to take its place
 */
public record DisturbedBlock(int block, boolean setAside, List<Disturbance> disturbances) {
    public static List<DisturbedBlock> allOf(TrialEvidence evidence) {
        return evidence.attempts().stream()
                .flatMap(attempt -> of(attempt).stream())
                .toList();
    }

    public static Optional<DisturbedBlock> of(Attempt attempt) {
        return Optional.ofNullable(attempt.closing())
                .filter(closing -> !closing.disturbances().isEmpty())
                .map(closing -> new DisturbedBlock(attempt.block(), closing.setAside(), closing.disturbances()));
    }
}
