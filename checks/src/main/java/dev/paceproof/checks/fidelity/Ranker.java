package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.List;

/** One engine's way to rank the tokens of a given text. */
interface Ranker {
    /** A ranking for each token from {@code from} on, given all the tokens before it. */
    List<Ranking> rank(int[] tokens, int from) throws IOException, InterruptedException;

    ScoringMethod method();
}
