package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.NextTokens;
import dev.paceproof.simulator.language.ScoredToken;

/**
 * A token, with the distribution that it was chosen from, as it was before any suppression, penalty or grammar.
 *
 * @param text what the token adds to a generated answer: nothing, if it ends inside a character
 */
public record Step(int token, NextTokens choices, String text) {
    public ScoredToken scored() {
        return choices.score(token);
    }
}
