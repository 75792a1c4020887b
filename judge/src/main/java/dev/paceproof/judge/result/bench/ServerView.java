package dev.paceproof.judge.result.bench;

import org.jspecify.annotations.Nullable;

/**
 * The server's own account of a load, from how far its Prometheus counters moved. Times are means a request unless
 * named otherwise, and what the engine does not publish is null.
 *
 * @param interTokenMs per engine step on vLLM, and per token on SGLang
 * @param tokensPerStep computed prompt tokens and output tokens in each forward pass
 * @param cacheHitShare of prompt tokens
 * @param speculativeAcceptance the share of drafted tokens that were accepted
 * @param tokensPerDraft the tokens that each verification yields, the model's own one included
 */
public record ServerView(
        @Nullable Double ttftMs,
        @Nullable Double e2eMs,
        @Nullable Double queueMs,
        @Nullable Double prefillMs,
        @Nullable Double decodeMs,
        @Nullable Double inferenceMs,
        @Nullable Double tpotMs,
        @Nullable Double decodeMsPerToken,
        @Nullable Double interTokenMs,
        @Nullable Double tokensPerStep,
        @Nullable Double promptTokens,
        @Nullable Double outputTokens,
        @Nullable Double cachedTokens,
        @Nullable Double cacheHitShare,
        @Nullable Double preemptions,
        @Nullable Double speculativeAcceptance,
        @Nullable Double tokensPerDraft) {}
