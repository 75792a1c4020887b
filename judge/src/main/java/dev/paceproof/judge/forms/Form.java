package dev.paceproof.judge.forms;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.ReasoningMarks;
import dev.paceproof.evidence.requests.RequestRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Whether an answer has the form that its request allows or demands: a tool call, or JSON. */
public enum Form {
    VALID,
    INVALID,
    /** It does not try to have that form. */
    ABSENT,
    /** Its length limit ended it before that could be told. */
    CUT;

    /** A call is valid when it names a tool that was offered, and its arguments fit that tool's schema. */
    public static Form ofToolCalls(RequestRecord answer, Map<String, JsonNode> fields) {
        String calls = answer.toolCalls();
        if (calls.isEmpty()) {
            return isCut(answer) && ReasoningMarks.answer(answer).isBlank() ? CUT : ABSENT;
        }
        Map<String, JsonNode> schemas = new HashMap<>();
        Stream.of("tools", "functions")
                .flatMap(field ->
                        fields.getOrDefault(field, MissingNode.getInstance()).valueStream())
                .map(tool -> tool.has("function") ? tool.get("function") : tool)
                .filter(function -> !function.path("name").asString("").isEmpty())
                .forEach(function -> schemas.put(function.path("name").asString(""), function.path("parameters")));
        return callsFit(calls, schemas) ? VALID : isCut(answer) ? CUT : INVALID;
    }

    /** Each call is its name and then its arguments, as they were streamed. */
    private static boolean callsFit(String calls, Map<String, JsonNode> schemas) {
        for (String rest = calls.strip(); !rest.isEmpty(); ) {
            String name = schemas.keySet().stream()
                    .filter(rest::startsWith)
                    .max(Comparator.comparingInt(String::length))
                    .orElse(null);
            if (name == null) {
                return false;
            }
            rest = rest.substring(name.length()).strip();
            int end = rest.startsWith("{") ? objectEnd(rest) : 0;
            JsonNode schema = requireNonNull(schemas.get(name));
            if (Json.parsed(end == 0 ? "{}" : rest.substring(0, end))
                    .filter(arguments -> SchemaFit.holds(arguments, schema))
                    .isEmpty()) {
                return false;
            }
            rest = rest.substring(end).strip();
        }
        return true;
    }

    /** The whole length where the object never closes. */
    private static int objectEnd(String text) {
        int depth = 0;
        boolean quoted = false;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '\\') {
                i++;
            } else if (next == '"') {
                quoted = !quoted;
            } else if (!quoted && next == '{') {
                depth++;
            } else if (!quoted && next == '}' && --depth == 0) {
                return i + 1;
            }
        }
        return text.length();
    }

    public static Form ofJson(RequestRecord answer, Map<String, JsonNode> fields) {
        JsonNode schema = schema(fields).orElse(null);
        if (schema == null || !answer.toolCalls().isEmpty()) {
            return ABSENT;
        }
        boolean fits = Json.parsed(ReasoningMarks.answer(answer))
                .filter(value -> SchemaFit.holds(value, schema))
                .isPresent();
        return fits ? VALID : isCut(answer) ? CUT : INVALID;
    }

    /** Nothing where the request does not constrain its answer to JSON. */
    public static Optional<JsonNode> schema(Map<String, JsonNode> fields) {
        ObjectNode body = Json.MAPPER.createObjectNode().setAll(fields);
        return Stream.of(
                        "/response_format/json_schema/schema",
                        "/response_format/schema",
                        "/structured_outputs/json",
                        "/guided_json",
                        "/json_schema")
                .map(body::at)
                .filter(JsonNode::isObject)
                .findFirst()
                .or(() -> body.at("/response_format/type").asString("").equals("json_object")
                        ? Optional.of(Json.MAPPER.createObjectNode().put("type", "object"))
                        : Optional.empty());
    }

    /** By the count, since an engine could give any broken answer the finish reason of a cut one. */
    private static boolean isCut(RequestRecord answer) {
        return answer.outputTokens() >= answer.maxTokens();
    }
}
