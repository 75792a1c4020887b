package dev.paceproof.load.workload;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What synthetic text costs in one server's tokens.
 *
 * @param templateTokens what the server adds to a prompt of one message
 * @param punctuationTokens 1, or 0 for a server that counts only words
 * @param longWords words that are not one token, and are left out
 * @param charsPerToken set where too few words are one token: text is then cut to a number of characters
 */
record TokenCosts(
        int templateTokens,
        int punctuationTokens,
        Set<String> longWords,
        @Nullable Double charsPerToken) {
    /** For a server that cannot be asked: every word and mark is a token, and the template is free. */
    static final TokenCosts GUESS = new TokenCosts(0, 1, Set.of(), null);
}
