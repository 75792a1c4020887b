package dev.paceproof.evidence.requests;

import static java.util.Objects.requireNonNullElseGet;

import org.jspecify.annotations.Nullable;

/**
 * What probing found out about a server.
 *
 * @param dialect names the engine, for readers and for the client. The judge goes by the traits.
 * @param model the name that requests carry
 * @param tokenizer whether it has a route that tokenizes text
 * @param tokenIds whether streamed answers can carry token ids
 * @param logprobs whether answers can carry the likeliest tokens at each position
 * @param traits filled in from {@link FirstReleaseTraits} where the evidence has none
 */
public record Capabilities(
        String dialect,
        @Nullable String version,
        String model,
        @Nullable Integer contextTokens,
        boolean tokenizer,
        boolean tokenIds,
        boolean logprobs,
        boolean simulated,
        Traits traits) {

    public Capabilities {
        traits = requireNonNullElseGet(traits, () -> FirstReleaseTraits.of(dialect));
    }

    /** As the first release recorded them, with no traits. */
    public Capabilities(
            String dialect,
            @Nullable String version,
            String model,
            @Nullable Integer contextTokens,
            boolean tokenizer,
            boolean tokenIds,
            boolean logprobs,
            boolean simulated) {
        this(
                dialect,
                version,
                model,
                contextTokens,
                tokenizer,
                tokenIds,
                logprobs,
                simulated,
                FirstReleaseTraits.of(dialect));
    }
}
