package dev.paceproof.evidence.requests;

import dev.paceproof.evidence.spec.RequestOptions;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The request fields that a dataset's row brings, such as its tools and its temperature. They replace the workload's.
 *
 * @param ownEnding whether its answer ends where the model ends it, though the workload fixes lengths
 */
public record RowFields(SortedMap<String, JsonNode> body, boolean ownEnding) {
    public RequestOptions over(RequestOptions workload) {
        SortedMap<String, JsonNode> fields = new TreeMap<>(workload.extraBody());
        fields.putAll(body);
        return new RequestOptions(
                workload.api(),
                workload.path(),
                workload.stream(),
                workload.temperature(),
                workload.topP(),
                workload.topK(),
                workload.fixedLength() && !ownEnding,
                workload.headers(),
                fields);
    }

    RowFields without(Set<String> names) {
        SortedMap<String, JsonNode> rest = new TreeMap<>(body);
        rest.keySet().removeAll(names);
        return new RowFields(rest, ownEnding);
    }

    /** With every list, object and text emptied: it says which fields there are, and the numbers, in little memory. */
    RowFields outline() {
        SortedMap<String, JsonNode> small = new TreeMap<>(body);
        small.replaceAll((_, value) -> value.isNumber() || value.isBoolean() ? value : MissingNode.getInstance());
        return new RowFields(small, ownEnding);
    }
}
