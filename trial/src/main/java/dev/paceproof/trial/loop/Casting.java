package dev.paceproof.trial.loop;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.AddedSide;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.Map;

/** Gets a search's sides ready as its blocks need them. */
public interface Casting {
    /** For a job whose sides are all there from the start. */
    Casting NONE = new Casting() {
        @Override
        public AddedSide add(String label, Map<String, String> levels) {
            throw new IllegalStateException("Only a search adds sides.");
        }

        @Override
        public Side ready(TrialEvidence evidence, String label) {
            throw new IllegalStateException("Only a search adds sides.");
        }
    };

    /** Builds a side and identifies it. What it returns has no secrets. */
    AddedSide add(String label, Map<String, String> levels) throws InterruptedException;

    /** A side of the evidence with its secrets, once it is seen to be what it was. */
    Side ready(TrialEvidence evidence, String label) throws InterruptedException;
}
