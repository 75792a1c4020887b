package dev.paceproof.checks.ask;

import dev.paceproof.dialects.spi.Reply;
import dev.paceproof.evidence.requests.RequestRecord;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/**
 * One response, both as the load client reads it and as it came.
 *
 * @param status 0 when no head arrived
 * @param events each {@code data:} line of a stream, or the whole body, as JSON; a missing node for one that is not
 * @param done whether {@code [DONE]} followed them
 */
public record Response(RequestRecord record, int status, String body, List<JsonNode> events, boolean done) {
    /** A tool call, put together from its pieces. */
    public record ToolCall(String id, String name, String arguments) {}

    static Response of(RequestRecord record, int status, String body) {
        List<String> data = body.stripLeading().startsWith("{")
                ? List.of(body)
                : body.lines()
                        .filter(line -> line.startsWith("data:"))
                        .map(line -> line.substring("data:".length()).strip())
                        .toList();
        List<JsonNode> events = data.stream()
                .takeWhile(line -> !line.equals("[DONE]"))
                .map(line -> new Reply(status, line).json())
                .toList();
        return new Response(record, status, body, events, events.size() < data.size());
    }

    /** Whether the server broke off or never answered, as opposed to answering badly. */
    public boolean lost() {
        return !record.completed() && status / 100 < 4;
    }

    public List<ToolCall> toolCalls() {
        Map<Integer, ToolCall> calls = new TreeMap<>();
        for (JsonNode event : events) {
            JsonNode choice = event.path("choices").path(0);
            JsonNode pieces =
                    choice.path(choice.has("delta") ? "delta" : "message").path("tool_calls");
            for (int i = 0; i < pieces.size(); i++) {
                JsonNode piece = pieces.path(i);
                JsonNode function = piece.path("function");
                calls.merge(
                        piece.path("index").asInt(i),
                        new ToolCall(
                                text(piece.path("id")), text(function.path("name")), text(function.path("arguments"))),
                        (start, more) -> new ToolCall(
                                start.id() + more.id(),
                                start.name() + more.name(),
                                start.arguments() + more.arguments()));
            }
        }
        return List.copyOf(calls.values());
    }

    private static String text(JsonNode node) {
        return node.stringValueOpt().orElse("");
    }
}
