package dev.paceproof.load.stream;

import static dev.paceproof.load.stream.Counts.count;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.paceproof.dialects.spi.ErrorText;
import dev.paceproof.evidence.json.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads any event, with Jackson. This is the definition of what an event means. */
final class EventTree {
    /** The members of a delta that hold reasoning, besides the usual two. The scanner leaves such an event to this class. */
    static final List<String> OTHER_REASONING =
            List.of("thinking", "reasoning_text", "reasoning_details", "thinking_blocks");

    private EventTree() {}

    /** False when the bytes are not one JSON object. Broken UTF-8 becomes replacement characters. */
    static boolean read(byte[] bytes, int from, int to, Event event, boolean withChoices) {
        JsonNode root;
        try {
            root = Json.MAPPER.readTree(new String(bytes, from, to - from, UTF_8));
        } catch (JacksonException e) {
            return false;
        }
        if (!root.isObject()) {
            return false;
        }
        event.clear();
        if (saysError(root)) {
            event.error = ErrorText.of(root);
        }
        Counts.read(root, event);
        for (JsonNode id : elements(root.path("sglext").path("output_ids").path(0))) {
            if (count(id) != Event.ABSENT) {
                event.closingIds.add(count(id));
            }
        }
        for (JsonNode choice : elements(root.path("choices"))) {
            if (choice.isObject() && count(choice.path("index")) <= 0) {
                choice(choice, event, withChoices);
                break;
            }
        }
        return true;
    }

    private static boolean saysError(JsonNode root) {
        JsonNode error = root.path("error");
        return error.isObject()
                || !text(error).isEmpty()
                || error.booleanValue(false)
                || text(root.path("object")).equals("error");
    }

    private static void choice(JsonNode choice, Event event, boolean withChoices) {
        event.hasChoice = true;
        JsonNode delta = choice.path("delta").isObject() ? choice.path("delta") : choice.path("message");
        event.content.append(text(delta.path("content")));
        event.content.append(text(delta.path("refusal")));
        for (JsonNode part : elements(delta.path("content"))) {
            boolean thought = text(part.path("type")).matches("thinking|reasoning.*");
            (thought ? event.reasoning : event.content).append(thought ? thought(part) : text(part.path("text")));
        }
        event.text.append(text(choice.path("text")));
        event.reasoning.append(text(delta.path("reasoning")));
        event.reasoningContent.append(text(delta.path("reasoning_content")));
        if (event.thought().isEmpty()) {
            OTHER_REASONING.stream()
                    .map(name -> thought(delta.path(name)))
                    .filter(text -> !text.isEmpty())
                    .findFirst()
                    .ifPresent(event.reasoning::append);
        }
        StringBuilder calls = new StringBuilder(call(delta.path("function_call")));
        for (JsonNode call : elements(delta.path("tool_calls"))) {
            calls.append(call(call.path("function")));
        }
        event.toolArguments.append(calls.toString());
        event.finishReason = choice.path("finish_reason").stringValueOpt().orElse(null);

        JsonNode logprobs = choice.path("logprobs");
        elements(choice.path("token_ids")).forEach(id -> addId(id, event));
        if (event.ids.size() == 0) {
            elements(logprobs.path("content")).forEach(entry -> addId(entry.path("id"), event));
        }
        if (withChoices) {
            event.choices = Logprobs.choices(logprobs);
        }
    }

    private static void addId(JsonNode id, Event event) {
        if (count(id) != Event.ABSENT) {
            event.ids.add(count(id));
        }
    }

    private static String call(JsonNode function) {
        JsonNode arguments = function.path("arguments");
        return text(function.path("name")) + (arguments.isObject() ? arguments.toString() : text(arguments));
    }

    /** Reasoning is text, or parts that hold it under one of several names, at any depth. */
    private static String thought(JsonNode node) {
        if (node.isContainer()) {
            return (node.isArray()
                            ? node.valueStream()
                            : Stream.of("thinking", "text", "summary").map(node::path))
                    .map(EventTree::thought)
                    .collect(joining());
        }
        return text(node);
    }

    static String text(JsonNode node) {
        return node.isString() ? node.stringValue() : "";
    }

    static Iterable<JsonNode> elements(JsonNode node) {
        return node.isArray() ? node : List.of();
    }
}
