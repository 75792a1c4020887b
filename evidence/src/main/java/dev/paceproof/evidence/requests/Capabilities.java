package dev.paceproof.evidence.requests;

import org.jspecify.annotations.Nullable;

/**
 * What probing found out about a server.
 *
 * @param model the name that requests carry
 * @param tokenizer whether it has a route that tokenizes text
 * @param tokenIds whether streamed answers can carry token ids
 * @param logprobs whether answers can carry the likeliest tokens at each position
 */
public record Capabilities(
        Dialect dialect,
        @Nullable String version,
        String model,
        @Nullable Integer contextTokens,
        boolean tokenizer,
        boolean tokenIds,
        boolean logprobs,
        boolean simulated) {

    public enum Dialect {
        VLLM,
        SGLANG,
        LLAMA_CPP,
        OLLAMA,
        /** Any other server of the OpenAI API. */
        OPENAI
    }
}
