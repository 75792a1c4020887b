package dev.paceproof.evidence.requests;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One request and its answer: a line of a {@code .jsonl} file. Times are microseconds from the start of its phase.
 *
 * @param index its place in the phase's plan, the same on every side of a block
 * @param tier the tier's name, or the name of a check
 * @param scheduledUs the intended arrival; with no schedule, when its slot became free
 * @param readyUs when it could have left: the later of its arrival and a free slot
 * @param sentUs when it left; the client's own lag is this minus {@code readyUs}
 * @param error null exactly when the request completed; a failed request counts in no total and no metric
 * @param text the visible answer
 * @param toolCalls the text of streamed tool calls: names and arguments as they came
 * @param tokenIds the ids that the engine gave, in order; an engine can leave some out
 * @param choices log-probabilities, where the request asked for them
 */
public record RequestRecord(
        long index,
        String tier,
        Prompt prompt,
        int maxTokens,
        long scheduledUs,
        long readyUs,
        long sentUs,
        long endedUs,
        @Nullable String error,
        @Nullable String finishReason,
        String text,
        String reasoning,
        String toolCalls,
        @Nullable Integer inputTokens,
        int outputTokens,
        @Nullable Integer cachedTokens,
        CountSource countSource,
        int @Nullable [] tokenIds,
        Chunks chunks,
        @Nullable List<TokenChoice> choices) {

    /** Where {@code outputTokens} came from, best first. It is never the requested length. */
    public enum CountSource {
        USAGE,
        TOKEN_IDS,
        TOKENIZER,
        CHUNKS
    }

    public boolean completed() {
        return error == null;
    }

    /** A server that turns a request down may quote it, secrets and all. */
    public RequestRecord withErrorScrubbed(UnaryOperator<String> scrub) {
        return error == null
                ? this
                : new RequestRecord(
                        index,
                        tier,
                        prompt,
                        maxTokens,
                        scheduledUs,
                        readyUs,
                        sentUs,
                        endedUs,
                        scrub.apply(error),
                        finishReason,
                        text,
                        reasoning,
                        toolCalls,
                        inputTokens,
                        outputTokens,
                        cachedTokens,
                        countSource,
                        tokenIds,
                        chunks,
                        choices);
    }

    /** Everything that the model wrote, on any channel. */
    public String output() {
        return reasoning + text + toolCalls;
    }
}
