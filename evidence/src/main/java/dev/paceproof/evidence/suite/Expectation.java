package dev.paceproof.evidence.suite;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What an answer must be. Every part that is set must hold.
 *
 * @param pattern a regular expression that the text must hold somewhere
 * @param absent one that it must hold nowhere
 * @param assertions Python that must run without error after the answer's code
 * @param finishReasons any one of them
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Expectation(
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String exact,
        @Nullable String pattern,
        @Nullable String absent,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode json,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode schema,
        @Nullable ToolCall toolCall,
        @Nullable String assertions,
        @JsonInclude(JsonInclude.Include.ALWAYS) List<String> finishReasons,
        @JsonInclude(JsonInclude.Include.ALWAYS) List<Wire> wire) {

    /** Any arguments will do when they are null. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ToolCall(String name, @Nullable JsonNode arguments) {}

    /** What can be asked of the response itself. */
    public enum Wire {
        /** Events of one id, one finish reason after the last text, and {@code [DONE]}. */
        STREAM_SHAPE,
        /** Usage that agrees with the server's tokenizer. */
        USAGE,
        /** Exactly {@code max_tokens} tokens. */
        FULL_LENGTH,
        /** Usage that shows the whole prompt to have been read. */
        WHOLE_PROMPT,
        /** A 4xx status with a message. */
        REFUSAL
    }

    public boolean needsOnlyText() {
        return toolCall == null && assertions == null && finishReasons.isEmpty() && wire.isEmpty();
    }
}
