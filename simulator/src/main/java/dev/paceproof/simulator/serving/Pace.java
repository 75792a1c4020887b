package dev.paceproof.simulator.serving;

/**
 * A launch's speed, with its noise already drawn.
 *
 * @param detailNanos what each token costs more when the reply gives its id or log-probability
 * @param saltNanos what a request with a cache salt costs more
 */
public record Pace(
        double firstTokenNanos,
        double prefillNanosPerToken,
        double tokenNanos,
        int tokensPerChunk,
        double detailNanos,
        double saltNanos) {
    /** How long after a request gets its slot the token at {@code index} is due. */
    long dueNanos(Job job, int cachedTokens, int index) {
        String salt = job.cacheSalt();
        double extras =
                (job.detailed() ? detailNanos * (index + 1) : 0) + (salt == null || salt.isEmpty() ? 0 : saltNanos);
        return Math.round(firstTokenNanos
                + prefillNanosPerToken * (job.prompt().length - cachedTokens)
                + tokenNanos * index
                + extras);
    }
}
