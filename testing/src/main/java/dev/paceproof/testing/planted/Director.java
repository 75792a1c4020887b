package dev.paceproof.testing.planted;

import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.List;
import java.util.Optional;

/** What a planted trial asks of a judge between its blocks. */
public interface Director {
    /** A block to run. */
    record Block(Purpose purpose, List<String> sides, StartState start) {
        public Block(Purpose purpose, List<String> sides) {
            this(purpose, sides, StartState.STEADY);
        }
    }

    /** Which request an answer belongs to. */
    record AnswerId(int block, Phase phase, long index) {}

    /** Nothing once the trial is over. */
    Optional<Block> next(TrialEvidence evidence);

    /** The next block when there is no time for more pairs. */
    Optional<Block> wrapUp(TrialEvidence evidence);

    /** The answers of one side that the baseline's next launch must score. */
    List<AnswerId> unscored(TrialEvidence evidence, String side);
}
