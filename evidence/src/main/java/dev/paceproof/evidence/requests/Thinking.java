package dev.paceproof.evidence.requests;

import dev.paceproof.evidence.spec.RequestOptions;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a model reasons before it answers, and so how a check gets past that.
 *
 * @param roomTokens what to add to a length limit so that the reasoning can finish; 0 if it was never seen to
 * @param switchOff the request fields that make it answer at once; empty if none do
 */
public record Thinking(Form form, int roomTokens, SortedMap<String, JsonNode> switchOff) {
    public static final Thinking NONE = new Thinking(Form.NONE, 0, Collections.emptySortedMap());

    /** Why a check that needs an answer is not run, as a clause. */
    public static final String NEVER_ANSWERS =
            "the model's reasoning did not end and cannot be switched off; give it room with --reasoning-tokens";

    /** Where the reasoning shows. */
    public enum Form {
        NONE,
        FIELD,
        /** In the text, between marks. */
        TAGS,
        /** In the text, up to a closing mark. The chat template writes the opening one. */
        OPENED_TAGS
    }

    /** The baseline's, on every side. It is {@link #NONE} under judge 1, which changes no request and no answer. */
    public static Thinking of(Capabilities engine) {
        Terms terms = engine.terms();
        return terms == null ? NONE : terms.thinking();
    }

    public boolean thinks() {
        return form != Form.NONE;
    }

    /** Whether an answer follows with thinking on, given {@link #withRoom}. */
    public boolean finishes() {
        return !thinks() || roomTokens > 0;
    }

    /** Whether an answer can be had at all, given {@link #brief} and {@link #briefLimit}. */
    public boolean answers() {
        return finishes() || switches();
    }

    public boolean switches() {
        return !switchOff.isEmpty();
    }

    /** The length limit of a request that leaves thinking on. */
    public int withRoom(int answerTokens) {
        return answerTokens + roomTokens;
    }

    /** The options that reach an answer soonest. They go with {@link #briefLimit}. */
    public RequestOptions brief(RequestOptions options) {
        SortedMap<String, JsonNode> body = new TreeMap<>(options.extraBody());
        switchOff.forEach((field, value) -> body.merge(field, value, Thinking::merged));
        return new RequestOptions(
                options.api(),
                options.path(),
                options.stream(),
                options.temperature(),
                options.topP(),
                options.topK(),
                options.fixedLength(),
                options.headers(),
                body);
    }

    /** A template's other arguments stay as the workload gives them. */
    private static JsonNode merged(JsonNode given, JsonNode off) {
        return given instanceof ObjectNode others && off instanceof ObjectNode own
                ? others.deepCopy().setAll(own)
                : off;
    }

    public int briefLimit(int answerTokens) {
        return switches() ? answerTokens : withRoom(answerTokens);
    }

    /** What a grader reads. A model that does not think has its text read as it came. */
    public String answer(RequestRecord request) {
        return thinks() ? ReasoningMarks.answer(request) : request.text();
    }

    /** Whether a request that left thinking on ended before any answer. */
    public boolean endedInReasoning(RequestRecord request) {
        return thinks()
                && request.toolCalls().isEmpty()
                && (answer(request).isBlank()
                        || (form == Form.OPENED_TAGS
                                && request.reasoning().isEmpty()
                                && !ReasoningMarks.closes(request.text())));
    }
}
