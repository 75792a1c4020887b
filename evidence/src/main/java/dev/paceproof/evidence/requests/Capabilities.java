package dev.paceproof.evidence.requests;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.annotation.JsonInclude;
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
 * @param terms how it is asked in a trial; null under judge 1, and in a bench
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
        Traits traits,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Terms terms) {

    public Capabilities {
        traits = requireNonNullElseGet(traits, () -> FirstReleaseTraits.of(dialect));
    }

    public Capabilities(
            String dialect,
            @Nullable String version,
            String model,
            @Nullable Integer contextTokens,
            boolean tokenizer,
            boolean tokenIds,
            boolean logprobs,
            boolean simulated,
            Traits traits) {
        this(dialect, version, model, contextTokens, tokenizer, tokenIds, logprobs, simulated, traits, null);
    }

    /** Asked on these terms. An engine that is not told to ignore its end token cannot be held to a fixed length. */
    public Capabilities on(@Nullable Terms agreed) {
        boolean released = agreed != null
                && !agreed.sends(OptionalField.IGNORE_EOS)
                && traits.keepsFixedLength() == Traits.FixedLength.YES;
        Traits held = released
                ? new Traits(
                        traits.displayName(),
                        traits.onlyRead(),
                        Traits.FixedLength.UNKNOWN,
                        traits.repeatPenaltyAllowance(),
                        traits.fakeAcceptanceSwitches(),
                        traits.counters())
                : traits;
        return new Capabilities(
                dialect, version, model, contextTokens, tokenizer, tokenIds, logprobs, simulated, held, agreed);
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
