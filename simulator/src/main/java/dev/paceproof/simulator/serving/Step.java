package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.NextTokens;
import dev.paceproof.simulator.language.ScoredToken;

/** A token, with the distribution that it was chosen from, as it was before any suppression. */
public record Step(int token, NextTokens choices) {
    public ScoredToken scored() {
        return choices.score(token);
    }
}
