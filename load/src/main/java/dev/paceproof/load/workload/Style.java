package dev.paceproof.load.workload;

import dev.paceproof.evidence.requests.Prompt.Message;

/**
 * How one workload's text is written for one server.
 *
 * @param scripted whether later turns carry a fixed answer and not the server's
 */
record Style(SyntheticText text, int templateTokens, boolean scripted) {
    /** The tokens of text that make a prompt of this length, or the shortest prompt there is. */
    int textTokens(int promptTokens) {
        return Math.max(1, promptTokens - templateTokens);
    }

    /** Text that more text follows. */
    String passage(long seed, int tokens) {
        return text.write(seed, tokens, false);
    }

    /** Text that ends a prompt. */
    String ending(long seed, int tokens) {
        return text.write(seed, tokens, true);
    }

    /** Drops the space that every passage starts with. */
    static Message userMessage(String passages) {
        return new Message("user", passages.substring(1));
    }
}
