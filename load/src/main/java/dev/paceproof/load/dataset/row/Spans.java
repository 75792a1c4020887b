package dev.paceproof.load.dataset.row;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RowFields;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.load.dataset.table.BadRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads OpenTelemetry's GenAI spans. A row is a session with its list of {@code spans}, one span, or an OTLP export. Each span of a
 * model's call holds that call's whole prompt.
 */
record Spans(Messages messages, Remarks remarks) {
    private static final String INPUT = "gen_ai.input.messages";

    private static final Map<String, String> FIELDS = Map.of(
            "temperature",
            "temperature",
            "top_p",
            "top_p",
            "top_k",
            "top_k",
            "seed",
            "seed",
            "frequency_penalty",
            "frequency_penalty",
            "presence_penalty",
            "presence_penalty",
            "stop_sequences",
            "stop");

    static boolean is(JsonNode row) {
        return Members.json(row.path("spans")).isArray()
                || row.has("resourceSpans")
                || (row.has("attributes")
                        && Stream.of("span_id", "spanId", "context", "start_time")
                                .anyMatch(row::has));
    }

    /** What a row of one span shares with the other spans of its conversation. */
    static @Nullable String session(JsonNode row) {
        return !row.has("attributes")
                ? null
                : first(
                                attributes(row).path("gen_ai.conversation.id"),
                                row.path("trace_id"),
                                row.path("traceId"),
                                row.at("/context/trace_id"))
                        .asString(null);
    }

    List<Turn> turns(JsonNode row) {
        List<JsonNode> spans = row.has("resourceSpans")
                ? row.findValues("spans").stream()
                        .flatMap(JsonNode::valueStream)
                        .toList()
                : row.has("spans")
                        ? Members.json(row.path("spans")).valueStream().toList()
                        : List.of(row);
        if (row.has("resourceSpans")
                && spans.stream().map(span -> span.path("traceId")).distinct().count() > 1) {
            remarks.add(
                    "Several traces stand in %s, and were replayed as one session. Write a row for each span to keep them apart.");
        }
        return Sessions.inSequence(
                spans.stream().flatMap(span -> turn(span).stream()).toList());
    }

    private Optional<Turn> turn(JsonNode span) {
        JsonNode attributes = attributes(span);
        if (!attributes.hasNonNull(INPUT)) {
            remarks.add("Spans with no " + INPUT + ", such as those of tools, were passed over in %s.");
            return Optional.empty();
        }
        if (first(span.at("/status/code"), span.at("/status/status_code"))
                .asString("")
                .matches("2|.*ERROR")) {
            remarks.add("Calls that had failed were passed over in %s.");
            return Optional.empty();
        }
        ArrayNode chat = Json.MAPPER.createArrayNode();
        JsonNode instructions = Members.json(attributes.path("gen_ai.system_instructions"));
        if (instructions.isArray()) {
            addMessage("system", instructions, chat);
        } else if (!instructions.asString("").isEmpty()) {
            chat.addObject().put("role", "system").set("content", instructions);
        }
        JsonNode input = Members.json(attributes.path(INPUT));
        if (!input.isArray() || input.isEmpty()) {
            throw new BadRow(
                    "a span's " + INPUT
                            + " is not a list of messages. It may have been cut short: raise the exporter's limit on attributes.");
        }
        for (JsonNode message : input) {
            if (message.has("parts")) {
                addMessage(message.path("role").asString(""), message.get("parts"), chat);
            } else {
                chat.add(message);
            }
        }
        JsonNode limit = attributes.path("gen_ai.request.max_tokens");
        JsonNode length = first(limit, attributes.path("gen_ai.usage.output_tokens"));
        RowFields fields = fields(attributes);
        return Optional.of(new Turn(
                new Turn.Text(messages.read(chat)),
                false,
                new RowFields(fields.body(), fields.ownEnding() || limit.equals(length)),
                length.isMissingNode()
                        ? null
                        : Integer.valueOf(Math.max(1, Values.tokens("a span's output length", length))),
                null,
                time(span),
                null));
    }

    private RowFields fields(JsonNode attributes) {
        SortedMap<String, JsonNode> body = new TreeMap<>();
        FIELDS.forEach((attribute, field) -> {
            JsonNode value = Members.json(attributes.path("gen_ai.request." + attribute));
            if (value.isNumber() || value.isArray()) {
                body.put(field, field.equals("top_k") ? JsonNodeFactory.instance.numberNode(value.asInt(0)) : value);
            }
        });
        body.put("tools", RequestFields.tools(Members.json(attributes.path("gen_ai.tool.definitions")), remarks));
        if (attributes.path("gen_ai.output.type").asString("").equals("json")) {
            body.put("response_format", Json.MAPPER.createObjectNode().put("type", "json_object"));
        }
        return RequestFields.of(body);
    }

    private void addMessage(String role, JsonNode parts, ArrayNode chat) {
        ObjectNode message = Json.MAPPER.createObjectNode();
        ArrayNode images = Json.MAPPER.createArrayNode();
        StringBuilder text = new StringBuilder();
        for (JsonNode part : parts) {
            switch (part.path("type").asString("")) {
                case "text" -> text.append(part.path("content").asString(""));
                case "reasoning", "thinking" ->
                    message.put(
                            "reasoning_content",
                            message.path("reasoning_content").asString("")
                                    + first(part.path("content"), part.path("thinking"))
                                            .asString(""));
                case "tool_call" -> ResponsesBody.addCall(message, part.path("id"), part);
                case "tool_call_response" -> {
                    JsonNode result = first(part.path("response"), part.path("result"));
                    chat.addObject()
                            .put("role", "tool")
                            .put("tool_call_id", part.path("id").asString(""))
                            .put("content", result.isContainer() ? result.toString() : result.asString(""));
                }
                default ->
                    image(part)
                            .ifPresentOrElse(
                                    url -> images.addObject()
                                            .put("type", "image_url")
                                            .putObject("image_url")
                                            .put("url", url),
                                    () -> remarks.add(
                                            "A message's part that the chat API has no form for was left out of %s."));
            }
        }
        if (!images.isEmpty()) {
            images.insertObject(0).put("type", "text").put("text", text.toString());
            chat.add(message.put("role", role).set("content", images));
        } else if (!text.isEmpty() || !message.isEmpty()) {
            chat.add(message.put("role", role).put("content", text.toString()));
        }
    }

    private static Optional<String> image(JsonNode part) {
        if (!part.path("modality").asString("").equals("image")) {
            return Optional.empty();
        }
        return part.has("content")
                ? Optional.of("data:" + part.path("mime_type").asString("image/jpeg") + ";base64,"
                        + part.path("content").asString(""))
                : part.path("uri").stringValueOpt();
    }

    private static Turn.@Nullable Time time(JsonNode span) {
        Double startMs = timeMs(
                first(span.path("start_time"), span.path("startTimeUnixNano"), span.path("start_time_unix_nano")));
        Double endMs =
                timeMs(first(span.path("end_time"), span.path("endTimeUnixNano"), span.path("end_time_unix_nano")));
        return startMs == null ? null : new Turn.Time(startMs, false, requireNonNullElse(endMs, startMs));
    }

    private static @Nullable Double timeMs(JsonNode time) {
        return time.isMissingNode()
                ? null
                : Double.valueOf(Values.timestampMs("a span's time", time, DatasetOptions.TimestampUnit.NS.ms()));
    }

    /** OTLP writes attributes as a list, and wraps each value in its type. */
    private static JsonNode attributes(JsonNode span) {
        JsonNode attributes = Members.json(span.path("attributes"));
        if (!attributes.isArray()) {
            return attributes;
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        attributes.forEach(pair -> object.set(pair.path("key").asString(""), unwrapped(pair.path("value"))));
        return object;
    }

    private static JsonNode unwrapped(JsonNode value) {
        if (value.has("arrayValue")) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(value.at("/arrayValue/values")
                            .valueStream()
                            .map(Spans::unwrapped)
                            .toList());
        }
        if (value.has("kvlistValue")) {
            return attributes(Json.MAPPER.createObjectNode().set("attributes", value.at("/kvlistValue/values")));
        }
        return value.has("intValue")
                ? JsonNodeFactory.instance.numberNode(value.path("intValue").asLong(0))
                : value.valueStream().findFirst().orElse(value);
    }

    private static JsonNode first(JsonNode... values) {
        return Stream.of(values)
                .filter(value -> !value.isMissingNode() && !value.isNull())
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
