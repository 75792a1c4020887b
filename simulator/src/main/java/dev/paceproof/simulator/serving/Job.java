package dev.paceproof.simulator.serving;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One generation request, in no engine's words.
 *
 * @param minTokens the end token is suppressed until there are this many; {@link #IGNORE_END} for ever
 * @param cacheSalt only requests with the same salt share prefixes; null keeps the request out of the cache
 */
public record Job(
        long arrivalNanos,
        int[] prompt,
        int maxTokens,
        int minTokens,
        double temperature,
        OptionalLong seed,
        List<String> stops,
        @Nullable String cacheSalt) {
    public static final int IGNORE_END = Integer.MAX_VALUE;
}
