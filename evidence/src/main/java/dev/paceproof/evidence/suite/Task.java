package dev.paceproof.evidence.suite;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One request and what its answer must be.
 *
 * @param skill whether passing depends on the model, and so can turn on a near-tie
 * @param messages as the chat API takes them
 * @param request more fields of the request's body
 * @param size set when {@link #FILLER} in the messages is to be grown to a length
 * @param disconnects how many streams are abandoned just before
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Task(
        String id,
        String category,
        boolean skill,
        List<JsonNode> messages,
        int maxTokens,
        boolean stream,
        Map<String, JsonNode> request,
        @Nullable Size size,
        int disconnects,
        Expectation expect) {
    public static final String FILLER = "{{filler}}";

    /**
     * The length of a prompt.
     *
     * @param fromContext whether {@code tokens} is added to the server's context length
     * @param depth the share of the filler that goes into its first place, where it has two
     */
    public record Size(int tokens, boolean fromContext, double depth) {}

    /** The last message's text, which is all of a canary's prompt. */
    public String question() {
        return messages.getLast().path("content").asString("");
    }
}
