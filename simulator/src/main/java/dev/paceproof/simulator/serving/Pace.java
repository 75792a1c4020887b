package dev.paceproof.simulator.serving;

/** A launch's speed, with its noise already drawn. */
public record Pace(double firstTokenNanos, double prefillNanosPerToken, double tokenNanos, int tokensPerChunk) {
    /** How long after a request gets its slot the token at {@code index} is due. */
    long dueNanos(int uncachedPromptTokens, int index) {
        return Math.round(firstTokenNanos + prefillNanosPerToken * uncachedPromptTokens + tokenNanos * index);
    }
}
