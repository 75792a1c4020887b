package dev.paceproof.load.dataset;

import dev.paceproof.evidence.requests.Prompt.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a list of messages in OpenAI's spelling or in ShareGPT's. */
final class Messages {
    private Messages() {}

    static boolean isMessage(JsonNode node) {
        return member(node, "role", "from") != null && member(node, "content", "value") != null;
    }

    static List<Message> read(JsonNode list) {
        if (!list.isArray()) {
            throw new BadRow("the messages are not a list. Write [{\"role\": \"user\", \"content\": \"...\"}].");
        }
        List<Message> messages = new ArrayList<>();
        for (JsonNode message : list) {
            JsonNode role = member(message, "role", "from");
            JsonNode content = member(message, "content", "value");
            if (role == null || content == null || !role.isString()) {
                throw new BadRow("message %d lacks a role or content. Write {\"role\": \"user\", \"content\": \"...\"}."
                        .formatted(messages.size() + 1));
            }
            messages.add(new Message(role(role.asString()), text(content)));
        }
        return List.copyOf(messages);
    }

    private static @Nullable JsonNode member(JsonNode object, String name, String otherName) {
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            String key = Field.plain(member.getKey());
            if ((key.equals(name) || key.equals(otherName))
                    && !member.getValue().isNull()) {
                return member.getValue();
            }
        }
        return null;
    }

    private static String role(String written) {
        String role = Field.plain(written);
        return switch (role) {
            case "user", "human" -> "user";
            case "assistant", "gpt", "chatgpt", "bing", "bard", "bot", "model" -> "assistant";
            case "system", "developer" -> role;
            default ->
                throw new BadRow("the role \"%s\" cannot be sent. Use system, user or assistant."
                        .formatted(BadRow.shown(written)));
        };
    }

    private static String text(JsonNode content) {
        if (content.isValueNode()) {
            return content.asString();
        }
        StringJoiner parts = new StringJoiner("\n");
        for (JsonNode part : content.isArray() ? content : List.of(content)) {
            JsonNode text = part.isString() ? part : member(part, "text", "content");
            if (text == null || !text.isString()) {
                throw new BadRow("a message holds a part that is not text, such as an image. Remove that part.");
            }
            parts.add(text.asString());
        }
        return parts.toString();
    }
}
