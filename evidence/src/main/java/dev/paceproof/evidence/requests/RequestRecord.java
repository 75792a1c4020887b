package dev.paceproof.evidence.requests;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.paceproof.evidence.spec.RequestOptions;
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
 */
@JsonPropertyOrder({
    "index",
    "tier",
    "prompt",
    "max_tokens",
    "scheduled_us",
    "ready_us",
    "sent_us",
    "ended_us",
    "error",
    "finish_reason",
    "text",
    "reasoning",
    "tool_calls",
    "input_tokens",
    "output_tokens",
    "cached_tokens",
    "count_source",
    "token_ids",
    "chunks",
    "choices"
})
public record RequestRecord(
        long index,
        String tier,
        int maxTokens,
        long scheduledUs,
        long readyUs,
        long sentUs,
        long endedUs,
        @Nullable String error,
        @Nullable String finishReason,
        @Nullable Integer inputTokens,
        int outputTokens,
        @Nullable Integer cachedTokens,
        CountSource countSource,
        @JsonIgnore RequestContent content) {

    /** Where {@code outputTokens} came from, best first. It is never the requested length. */
    public enum CountSource {
        USAGE,
        TOKEN_IDS,
        TOKENIZER,
        CHUNKS
    }

    /** With its content in memory, in the order of a line's keys. */
    @JsonCreator
    public RequestRecord(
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
        this(
                index,
                tier,
                maxTokens,
                scheduledUs,
                readyUs,
                sentUs,
                endedUs,
                error,
                finishReason,
                inputTokens,
                outputTokens,
                cachedTokens,
                countSource,
                new HeldContent(prompt, text, reasoning, toolCalls, tokenIds, chunks, choices));
    }

    @JsonProperty
    public Prompt prompt() {
        return content.prompt();
    }

    /** The visible answer. */
    @JsonProperty
    public String text() {
        return content.text();
    }

    @JsonProperty
    public String reasoning() {
        return content.reasoning();
    }

    /** The text of streamed tool calls: names and arguments as they came. */
    @JsonProperty
    public String toolCalls() {
        return content.toolCalls();
    }

    /** The ids that the engine gave, in order; an engine can leave some out. */
    @JsonProperty
    public int @Nullable [] tokenIds() {
        return content.tokenIds();
    }

    @JsonProperty
    public Chunks chunks() {
        return content.chunks();
    }

    /** Log-probabilities, where the request asked for them. */
    @JsonProperty
    public @Nullable List<TokenChoice> choices() {
        return content.choices();
    }

    public boolean completed() {
        return error == null;
    }

    /** A server that turns a request down may quote it, secrets and all. */
    public RequestRecord withErrorScrubbed(UnaryOperator<String> scrub) {
        return error == null ? this : with(scrub.apply(error), content);
    }

    /** With the same content, kept in another place. */
    public RequestRecord keptIn(RequestContent place) {
        return with(error, place);
    }

    private RequestRecord with(@Nullable String newError, RequestContent place) {
        return new RequestRecord(
                index,
                tier,
                maxTokens,
                scheduledUs,
                readyUs,
                sentUs,
                endedUs,
                newError,
                finishReason,
                inputTokens,
                outputTokens,
                cachedTokens,
                countSource,
                place);
    }

    /** Everything that the model wrote, on any channel. */
    public String output() {
        return reasoning() + text() + toolCalls();
    }

    /** The length of {@link #output}. Like the four methods after it, it reads no file. */
    public int outputChars() {
        return content instanceof HeldContent
                ? reasoning().length() + text().length() + toolCalls().length()
                : content.summary().outputChars();
    }

    public boolean hasTokenIds() {
        return content instanceof HeldContent
                ? tokenIds() != null
                : content.summary().hasTokenIds();
    }

    /** Its row's own fields over these options. Only their names and their numbers are sure to be there. */
    public RequestOptions outlineOver(RequestOptions options) {
        RowFields fields = content instanceof HeldContent
                ? prompt().fields()
                : content.summary().fields();
        return fields == null ? options : fields.over(options);
    }

    public boolean hasPromptOf(RequestRecord other) {
        return bothHeld(other)
                ? prompt().equals(other.prompt())
                : content.summary().prompt().equals(other.content.summary().prompt());
    }

    public boolean hasOutputOf(RequestRecord other) {
        return bothHeld(other)
                ? output().equals(other.output())
                : content.summary().output().equals(other.content.summary().output());
    }

    /** Then comparing is quicker than hashing. */
    private boolean bothHeld(RequestRecord other) {
        return content instanceof HeldContent && other.content instanceof HeldContent;
    }
}
