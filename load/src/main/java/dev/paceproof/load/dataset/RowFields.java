package dev.paceproof.load.dataset;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Prompt.Message;
import dev.paceproof.evidence.spec.Prompts.DatasetFormat;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Makes a row from named values, whichever kind of file they came from.
 *
 * @param declared null takes whatever each row offers
 * @param timed whether the rows' times are wanted; a time that nobody uses is not read, so it cannot be wrong
 */
record RowFields(@Nullable DatasetFormat declared, boolean timed) {
    private static final long[] NO_BLOCKS = {};

    @Nullable
    Row row(JsonNode node) {
        if (node.isString()) {
            return row(Json.MAPPER.createObjectNode().set("prompt", node));
        }
        if (node.isArray()) {
            return row(Json.MAPPER.createObjectNode().set("messages", node));
        }
        Map<Field, Map.Entry<String, JsonNode>> found = fields(node);
        var messages = found.get(Field.MESSAGES);
        var conversation = found.get(Field.CONVERSATION);
        var prompt = found.get(Field.PROMPT);
        var length = found.get(Field.INPUT_TOKENS);
        if (messages != null && allows(DatasetFormat.MESSAGES)) {
            List<Message> history = Messages.read(messages.getValue());
            if (!hasUser(history)) {
                throw new BadRow("no message is from the user. Add one, or remove the row.");
            }
            return withText(history, false, found);
        }
        if (conversation != null && allows(DatasetFormat.SHAREGPT)) {
            // The published ShareGPT files hold empty conversations, and ones cut so that they open with an answer.
            List<Message> dialogue = Messages.read(conversation.getValue()).stream()
                    .dropWhile(message -> message.role().equals("assistant"))
                    .toList();
            return hasUser(dialogue) ? withText(dialogue, true, found) : null;
        }
        if (prompt != null && allows(DatasetFormat.JSONL)) {
            return withText(promptMessages(node, prompt, found.get(Field.SYSTEM)), false, found);
        }
        if (length != null && allows(DatasetFormat.MOONCAKE)) {
            var blocks = found.get(Field.BLOCK_IDS);
            return new Row(
                    List.of(),
                    false,
                    Values.tokens(length.getKey(), length.getValue()),
                    blocks == null ? NO_BLOCKS : Values.blockIds(blocks.getKey(), blocks.getValue()),
                    outputTokens(found),
                    hasTime(found),
                    timestampMs(found));
        }
        throw new BadRow("the row has no prompt; its keys are %s. Give it %s."
                .formatted(BadRow.shown(node.propertyNames()), wanted()));
    }

    private boolean allows(DatasetFormat format) {
        return declared == null
                || declared == format
                || declared == DatasetFormat.JSONL
                || declared == DatasetFormat.CSV;
    }

    private String wanted() {
        return switch (requireNonNullElse(declared, DatasetFormat.JSONL)) {
            case MESSAGES -> "\"messages\", or declare another format";
            case SHAREGPT -> "\"conversations\", or declare another format";
            case MOONCAKE -> "\"input_length\", or declare another format";
            case JSONL, CSV, TEXT ->
                "a \"prompt\" that is not empty, \"messages\", \"conversations\" or \"input_length\"";
        };
    }

    private static Map<Field, Map.Entry<String, JsonNode>> fields(JsonNode node) {
        Map<Field, Map.Entry<String, JsonNode>> found = new EnumMap<>(Field.class);
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            Field field = Field.named(member.getKey());
            JsonNode value = member.getValue();
            if (field == Field.BODY) {
                fields(value).forEach(found::putIfAbsent);
            } else if (field != null
                    && !value.isNull()
                    && !(value.isString() && value.asString().isBlank())) {
                found.merge(field, member, (a, b) -> field.rank(a.getKey()) <= field.rank(b.getKey()) ? a : b);
            }
        }
        return found;
    }

    private static boolean hasUser(List<Message> messages) {
        return messages.stream()
                .anyMatch(message ->
                        message.role().equals("user") && !message.content().isBlank());
    }

    private static List<Message> promptMessages(
            JsonNode row, Map.Entry<String, JsonNode> prompt, Map.@Nullable Entry<String, JsonNode> system) {
        if (isMessages(prompt.getValue())) {
            return Messages.read(prompt.getValue());
        }
        String text = text(prompt);
        // Alpaca and Dolly keep what an instruction is about in a second field.
        JsonNode subject = row.has("input") ? row.path("input") : row.path("context");
        if (prompt.getKey().equals("instruction")
                && subject.isString()
                && !subject.asString().isBlank()) {
            text += "\n\n" + subject.asString();
        }
        Message user = new Message("user", text);
        return system == null ? List.of(user) : List.of(new Message("system", text(system)), user);
    }

    private static boolean isMessages(JsonNode value) {
        return value.isArray() && Messages.isMessage(value.path(0)) && hasUser(Messages.read(value));
    }

    private static String text(Map.Entry<String, JsonNode> field) {
        if (!field.getValue().isValueNode()) {
            throw new BadRow("\"%s\" is %s. Write it as text in quotes."
                    .formatted(field.getKey(), BadRow.shown(field.getValue())));
        }
        return field.getValue().asString();
    }

    private Row withText(List<Message> messages, boolean turnByTurn, Map<Field, Map.Entry<String, JsonNode>> found) {
        return new Row(messages, turnByTurn, 0, NO_BLOCKS, outputTokens(found), hasTime(found), timestampMs(found));
    }

    /** Traces record a length of 0 for a request that failed; no server accepts that, so it asks for one token. */
    private static @Nullable Integer outputTokens(Map<Field, Map.Entry<String, JsonNode>> found) {
        var length = found.get(Field.OUTPUT_TOKENS);
        return length == null ? null : Math.max(1, Values.tokens(length.getKey(), length.getValue()));
    }

    private static boolean hasTime(Map<Field, Map.Entry<String, JsonNode>> found) {
        return found.containsKey(Field.TIMESTAMP_MS) || found.containsKey(Field.TIMESTAMP_S);
    }

    private @Nullable Double timestampMs(Map<Field, Map.Entry<String, JsonNode>> found) {
        if (!timed) {
            return null;
        }
        var seconds = found.get(Field.TIMESTAMP_S);
        var time = seconds != null ? seconds : found.get(Field.TIMESTAMP_MS);
        if (time == null) {
            throw new BadRow("the row has no \"timestamp\" to replay. Add one in milliseconds, or use a rate.");
        }
        return Values.timestampMs(time.getKey(), time.getValue(), seconds != null ? 1000 : 1);
    }
}
