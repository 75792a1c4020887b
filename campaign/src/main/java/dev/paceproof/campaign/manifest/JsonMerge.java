package dev.paceproof.campaign.manifest;

import dev.paceproof.evidence.json.Json;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A three-way merge of JSON: it carries a change over from one reading of a campaign to another. */
final class JsonMerge {
    private JsonMerge() {}

    /**
     * The frozen value, changed only where {@code after} differs from {@code before}. Both of those come from the
     * running release, so its defaults are the same in both, and none of them reaches the result.
     */
    static JsonNode apply(JsonNode frozen, JsonNode before, JsonNode after) {
        if (before.equals(after)) {
            return frozen;
        }
        if (frozen.isObject() && before.isObject() && after.isObject()) {
            ObjectNode merged = Json.MAPPER.createObjectNode();
            Stream.concat(after.propertyNames().stream(), frozen.propertyNames().stream())
                    .distinct()
                    .forEach(key -> {
                        JsonNode value = apply(frozen.path(key), before.path(key), after.path(key));
                        if (!value.isMissingNode()) {
                            merged.set(key, value);
                        }
                    });
            return merged;
        }
        if (Stream.of(frozen, before, after).allMatch(each -> each.isArray() && each.size() == frozen.size())) {
            ArrayNode merged = Json.MAPPER.createArrayNode();
            IntStream.range(0, frozen.size())
                    .forEach(i -> merged.add(apply(frozen.get(i), before.get(i), after.get(i))));
            return merged;
        }
        return after;
    }

    /** By way of text, so that equal numbers are equal nodes whatever Java type they had. */
    static ObjectNode tree(Object value) {
        return Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(value)).asObject();
    }
}
