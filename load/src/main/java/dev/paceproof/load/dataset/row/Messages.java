package dev.paceproof.load.dataset.row;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.load.dataset.table.BadRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a list of messages in OpenAI's spelling or in ShareGPT's.
 *
 * @param textOnly whether to keep nothing but each message's text, as the first release did
 */
record Messages(Images images, Remarks remarks, boolean textOnly) {
    /** The members that a chat API takes. A dataset's others, such as a weight for training, would be refused. */
    private static final Set<String> SENT = Set.of(
            "name",
            "tool_calls",
            "tool_call_id",
            "function_call",
            "reasoning",
            "reasoning_content",
            "reasoning_details",
            "thinking",
            "refusal",
            "cache_control",
            "audio",
            "prefix",
            "partial");

    static boolean isMessage(JsonNode node) {
        return member(node, "role", "from") != null
                && (member(node, "content", "value") != null || node.hasNonNull("tool_calls"));
    }

    /** Whether it is a list of messages, or of the lists in which some datasets keep each turn's. */
    static boolean isList(JsonNode node) {
        return node.isArray()
                && (isMessage(node.path(0)) || isMessage(node.path(0).path(0)));
    }

    List<Prompt.Message> read(JsonNode list) {
        if (!list.isArray()) {
            throw new BadRow("the messages are not a list. Write [{\"role\": \"user\", \"content\": \"...\"}].");
        }
        List<Prompt.Message> messages = new ArrayList<>();
        list.valueStream()
                .flatMap(each -> each.isArray() ? each.valueStream() : Stream.of(each))
                .forEach(message -> messages.add(message(message, messages.size() + 1)));
        return List.copyOf(messages);
    }

    private Prompt.Message message(JsonNode message, int number) {
        JsonNode role = member(message, "role", "from");
        JsonNode content = member(message, "content", "value");
        ObjectNode others = Json.MAPPER.createObjectNode();
        for (Map.Entry<String, JsonNode> member : message.properties()) {
            String key = member.getKey();
            JsonNode value = key.equals("tool_calls") ? Members.json(member.getValue()) : member.getValue();
            boolean empty = value.isNull() || (value.isArray() && value.isEmpty());
            if (SENT.contains(key) && !empty && !textOnly) {
                others.set(key, value);
            } else if (!empty && !Part.plain(key).matches("role|from|content|value")) {
                remarks.unsent(key + " in a message");
            }
        }
        if (role == null || !role.isString() || (content == null && others.isEmpty())) {
            throw new BadRow("message %d lacks a role or content. Write {\"role\": \"user\", \"content\": \"...\"}."
                    .formatted(number));
        }
        if (content != null) {
            return withContent(role(role.asString()), content, others);
        }
        return new Prompt.Message(
                role(role.asString()), "", message.has("content") ? others.putNull("content") : others);
    }

    /** Parts that each have a type are sent as they are, and any others as one text. */
    Prompt.Message withContent(String role, JsonNode content, ObjectNode others) {
        if (content.isValueNode()) {
            String text = content.asString();
            return new Prompt.Message(
                    role, text, others.isEmpty() ? null : text.isEmpty() ? others.put("content", "") : others);
        }
        boolean typed = !textOnly
                && content.isArray()
                && !content.isEmpty()
                && content.valueStream().allMatch(part -> part.path("type").isString());
        StringJoiner text = new StringJoiner("\n");
        for (JsonNode part : content.isArray() ? content : List.of(content)) {
            JsonNode words = part.isString() ? part : member(part, "text", "content");
            if (words != null && words.isString()) {
                text.add(words.asString());
            } else if (!typed) {
                throw new BadRow(
                        "a message holds a part that is not text, and has no type. Write an image as {\"type\": \"image_url\", \"image_url\": {\"url\": \"...\"}}.");
            }
        }
        if (typed) {
            ArrayNode parts = others.putArray("content");
            content.forEach(part -> images.inChatForm(part).ifPresent(parts::add));
        }
        return new Prompt.Message(role, text.toString(), others.isEmpty() ? null : others);
    }

    private static @Nullable JsonNode member(JsonNode object, String name, String otherName) {
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            String key = Part.plain(member.getKey());
            if ((key.equals(name) || key.equals(otherName))
                    && !member.getValue().isNull()) {
                return member.getValue();
            }
        }
        return null;
    }

    private static String role(String written) {
        String role = Part.plain(written);
        return switch (role) {
            case "user", "human" -> "user";
            case "assistant", "gpt", "chatgpt", "bing", "bard", "bot", "model", "functioncall" -> "assistant";
            case "tool", "observation", "ipython" -> "tool";
            case "system", "developer", "function" -> role;
            default ->
                throw new BadRow("the role \"%s\" cannot be sent. Use system, user, assistant or tool."
                        .formatted(BadRow.shown(written)));
        };
    }

    /** Whether a model's turn comes after it. */
    static boolean asks(Prompt.Message message) {
        return message.role().matches("user|tool|function");
    }

    static boolean anyAsks(List<Prompt.Message> messages) {
        return messages.stream()
                .anyMatch(message -> asks(message) && (!message.content().isBlank() || message.others() != null));
    }
}
