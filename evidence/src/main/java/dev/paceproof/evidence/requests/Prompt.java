package dev.paceproof.evidence.requests;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.RequestOptions;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A conversation so far. The completions API is sent the messages' contents, joined by blank lines.
 *
 * @param fields null unless it is a dataset's row that has request fields of its own
 */
public record Prompt(
        List<Message> messages,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RowFields fields) {
    /**
     * One message of it.
     *
     * @param content its text; where it has parts, that of those which are text
     * @param others its other members as they were written, such as tool calls, and a content that is not plain text. A message
     *     that has others and no text is sent with no content but theirs.
     */
    public record Message(
            String role,
            String content,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            ObjectNode others) {
        public Message(String role, String content) {
            this(role, content, null);
        }

        /** As the chat API takes it. */
        public ObjectNode onTheWire() {
            ObjectNode message = Json.MAPPER.createObjectNode().put("role", role);
            if (others == null || !content.isEmpty()) {
                message.put("content", content);
            }
            return others == null ? message : message.setAll(others);
        }

        /** Whether a part of it is an image, a sound or a file. */
        public boolean hasMedia() {
            return others != null
                    && others.path("content")
                            .valueStream()
                            .anyMatch(part -> part.path("type").asString("").matches(".*(image|audio|video|file).*"));
        }
    }

    public Prompt(List<Message> messages) {
        this(messages, null);
    }

    public List<ObjectNode> messagesOnTheWire() {
        return messages.stream().map(Message::onTheWire).toList();
    }

    /** What its request carries, where others carry these options. */
    public RequestOptions askedWith(RequestOptions options) {
        return fields == null ? options : fields.over(options);
    }

    /** With no temperature of its own, so that a phase which repeats it greedily can. */
    public Prompt withoutTemperature() {
        return fields == null ? this : new Prompt(messages, fields.without(Set.of("temperature")));
    }

    public static Prompt of(String userText) {
        return new Prompt(List.of(new Message("user", userText)));
    }

    public String text() {
        return messages.size() == 1
                ? messages.getFirst().content()
                : messages.stream().map(Message::content).collect(joining("\n\n"));
    }
}
