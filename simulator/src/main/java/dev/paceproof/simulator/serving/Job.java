package dev.paceproof.simulator.serving;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One generation request, in no engine's words.
 *
 * @param minTokens the end token is suppressed until there are this many; {@link #IGNORE_END} for ever
 * @param cacheSalt only requests with the same salt share prefixes; null keeps the request out of the cache
 * @param detailed whether the reply gives each token's id or log-probability
 */
public record Job(
        long arrivalNanos,
        int[] prompt,
        int maxTokens,
        int minTokens,
        Sampling sampling,
        OptionalLong seed,
        List<String> stops,
        @Nullable String cacheSalt,
        Grammar grammar,
        boolean detailed) {
    public static final int IGNORE_END = Integer.MAX_VALUE;

    public Job withMaxTokens(int limit) {
        return new Job(arrivalNanos, prompt, limit, minTokens, sampling, seed, stops, cacheSalt, grammar, detailed);
    }

    Job servedAs(int[] servedPrompt, Sampling servedSampling) {
        return new Job(
                arrivalNanos,
                servedPrompt,
                maxTokens,
                minTokens,
                servedSampling,
                seed,
                stops,
                cacheSalt,
                grammar,
                detailed);
    }
}
