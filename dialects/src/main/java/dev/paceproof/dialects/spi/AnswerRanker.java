package dev.paceproof.dialects.spi;

import dev.paceproof.evidence.trial.ScoringMethod;
import java.io.IOException;
import java.util.List;

/**
 * Ranks ids after a prompt of any length, by the cheapest way that the running engine offers. It learns what the engine
 * refuses, so each launch has its own. The lists are from before sampling, and may hold tokens that were suppressed.
 */
public interface AnswerRanker {
    /** The most tokens that a position lists. */
    int DISTRIBUTION_TOP = 20;

    /** The text of a token, as it reads after another. */
    @FunctionalInterface
    interface Pieces {
        String of(int id) throws IOException, InterruptedException;
    }

    /**
     * A ranking for each token from {@code from} on, given all the tokens before it.
     *
     * @param distributions whether to list as many tokens as the engine allows, and not only enough for a margin
     */
    List<Ranking> rank(int[] tokens, int from, boolean distributions) throws IOException, InterruptedException;

    ScoringMethod method();
}
