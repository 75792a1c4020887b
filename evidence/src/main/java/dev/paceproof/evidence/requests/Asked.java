package dev.paceproof.evidence.requests;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.RequestOptions;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The options that a range of a phase's requests carried in place of the workload's. They hold no secret. */
public record Asked(long firstIndex, long lastIndex, RequestOptions options) {
    /** Only a field of the user's can hold a secret, and Paceproof's own must stay as they were sent. */
    public static Asked of(long firstIndex, long lastIndex, RequestOptions sent, RequestOptions workload) {
        SortedMap<String, JsonNode> body = new TreeMap<>(sent.extraBody());
        body.replaceAll((field, value) -> workload.extraBody().containsKey(field) ? masked(field, value) : value);
        return new Asked(firstIndex, lastIndex, rebuilt(sent, null, new TreeMap<>(), body));
    }

    /** Recorded options as they were sent, given the workload's with its secrets. */
    public static RequestOptions unmasked(RequestOptions recorded, RequestOptions workload) {
        SortedMap<String, JsonNode> body = new TreeMap<>(recorded.extraBody());
        workload.extraBody().forEach((field, value) -> body.replace(field, masked(field, value), value));
        return rebuilt(recorded, workload.path(), workload.headers(), body);
    }

    private static JsonNode masked(String field, JsonNode value) {
        return Secrets.mask(Json.MAPPER.createObjectNode().set(field, value)).path(field);
    }

    private static RequestOptions rebuilt(
            RequestOptions from,
            @Nullable String path,
            SortedMap<String, String> headers,
            SortedMap<String, JsonNode> body) {
        return new RequestOptions(
                from.api(),
                path,
                from.stream(),
                from.temperature(),
                from.topP(),
                from.topK(),
                from.fixedLength(),
                headers,
                body);
    }
}
