package dev.paceproof.fleet.parcel;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.evidence.spec.TrialSpec;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A spec as JSON, in which the places that belong to one host can be replaced. */
final class HostPaths {
    interface Change {
        String of(String old) throws IOException;
    }

    interface SourceChange {
        Source of(Source old) throws IOException, InterruptedException;
    }

    private final ObjectNode spec;

    HostPaths(TrialSpec spec) {
        this.spec = Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(spec)).asObject();
    }

    TrialSpec spec() {
        return Json.MAPPER.treeToValue(spec, TrialSpec.class);
    }

    /** The dataset and each patch. */
    HostPaths files(Change change) throws IOException {
        replace(spec.at("/workload/prompts"), "dataset", change);
        for (JsonNode side : sides(spec)) {
            replace(side.path("origin"), "patch", change);
        }
        return this;
    }

    HostPaths directories(Change change) throws IOException {
        replace(spec.path("qualification"), "directory", change);
        for (JsonNode side : sides(spec)) {
            replace(side, "directory", change);
        }
        return this;
    }

    HostPaths weights(Change change) throws IOException {
        for (JsonNode side : sides(spec)) {
            ArrayNode weights = side.path("weights").asArray();
            for (int i = 0; i < weights.size(); i++) {
                weights.set(i, change.of(weights.get(i).asString()));
            }
        }
        return this;
    }

    HostPaths images(Change change) throws IOException {
        for (JsonNode side : sides(spec)) {
            replace(side.path("image"), "reference", change);
        }
        return this;
    }

    /** Those of the sides that have yet to be built. */
    HostPaths sources(SourceChange change) throws IOException, InterruptedException {
        for (JsonNode side : sides(spec)) {
            if (side.path("origin") instanceof ObjectNode origin && !side.hasNonNull("image")) {
                origin.set(
                        "source",
                        Json.MAPPER.valueToTree(
                                change.of(Json.MAPPER.treeToValue(origin.path("source"), Source.class))));
            }
        }
        return this;
    }

    /** What must be the same on both hosts. The sides that were sent unbuilt lose what their builds added. */
    JsonNode portable(TrialSpec sent) throws IOException {
        files(path -> path.substring(path.lastIndexOf('/') + 1)).directories(_ -> "");
        List<JsonNode> asSent = sides(new HostPaths(sent).spec);
        List<JsonNode> own = sides(spec);
        for (int i = 0; i < Math.min(asSent.size(), own.size()); i++) {
            JsonNode side = own.get(i);
            if (side.path("origin") instanceof ObjectNode origin
                    && !asSent.get(i).hasNonNull("image")) {
                side.asObject().putNull("image");
                origin.putNull("confinement");
                replace(origin.path("source"), "repo", _ -> "");
            }
        }
        return spec;
    }

    private static void replace(JsonNode parent, String key, Change change) throws IOException {
        if (parent.path(key).isString()) {
            parent.asObject().put(key, change.of(parent.path(key).asString()));
        }
    }

    /** The spec's own, and those that a search's plan holds. */
    private static List<JsonNode> sides(JsonNode spec) {
        return Stream.of("sides", "attempt", "bisection", "tuning")
                .flatMap(part -> spec.path(part).findParents("start_timeout_ms").stream())
                .toList();
    }
}
