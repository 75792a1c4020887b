package dev.paceproof.campaign.work;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.trial.Disclosure;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.round.RoundJudgement;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Copies a round's evidence for publishing, with the host's name and its paths masked. The copy is sealed anew and judged from
 * its own files, so it verifies like any other. Every key stays.
 */
final class PublicEvidence {
    /** The keys of a spec whose values are places on the host. */
    private static final List<String> PLACES =
            List.of("directory", "weights", "sources", "repo", "dataset", "patch", "artifact", "folder", "reference");

    /** Longest first, since one place can lie inside another. */
    private final SortedMap<String, String> masks =
            new TreeMap<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private PublicEvidence(JsonNode spec) {
        PLACES.stream()
                .flatMap(key -> spec.findValues(key).stream())
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .flatMap(value -> value.stringValueOpt().stream())
                .forEach(place -> {
                    if (place.contains("@sha256:")) {
                        masks.put(place, PublicText.image(place));
                    } else if (place.matches("/.+/.+")) {
                        masks.put(place, "/" + Secrets.MASK + place.substring(place.lastIndexOf('/')));
                    }
                });
    }

    static RunFolder copy(RunFolder run, Path folder, Home home) throws IOException {
        StateFiles.deleteTree(folder);
        PublicEvidence masker = new PublicEvidence(run.read(RunFolder.SPEC, JsonNode.class));
        masker.masks.put(home.root() + "/", "/" + Secrets.MASK + "/");
        List<String> names = run.seals().names().stream()
                .filter(name -> !name.equals(RunFolder.RESULT))
                .sorted()
                .toList();
        for (String name : names) {
            Path copy = folder.resolve(name);
            Files.createDirectories(requireNonNull(copy.getParent()));
            if (name.endsWith(".json")) {
                JsonNode masked = masker.masked(run.read(name, JsonNode.class));
                if (name.equals(RunFolder.HEADER)) {
                    masked.withObjectProperty("host").put("name", Secrets.MASK);
                }
                Files.writeString(copy, Json.pretty(masked));
            } else if (name.endsWith(".jsonl")) {
                copyRequests(run.root().resolve(name), copy);
            } else {
                Files.copy(run.root().resolve(name), copy);
            }
        }
        RunFolder published = RunFolder.open(folder);
        published.seals().add(names.toArray(String[]::new));
        published.finish(Json.MAPPER
                .valueToTree(new RoundJudgement(new TrialFiles(published).read()).result())
                .asObject()
                .put("run_dir", Secrets.MASK));
        return published;
    }

    /** An engine's error can hold a traceback. Its answers are what the gates judge, and stay as they are. */
    private static void copyRequests(Path from, Path to) throws IOException {
        try (BufferedReader in = Files.newBufferedReader(from);
                BufferedWriter out = Files.newBufferedWriter(to)) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                Optional<JsonNode> failed = Optional.of(line)
                        .filter(text -> text.contains("\"error\":\""))
                        .flatMap(Json::parsed)
                        .filter(request -> request.path("error").isString());
                out.write(failed.map(request -> request.asObject()
                                        .put(
                                                "error",
                                                Disclosure.withoutFileNames(
                                                        request.path("error").asString()))
                                        .toString())
                                .orElse(line)
                        + "\n");
            }
        }
    }

    private JsonNode masked(JsonNode node) {
        if (node.isObject()) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            node.forEachEntry((key, value) -> object.set(masked(key), masked(value)));
            return object;
        }
        if (node.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(node.valueStream().map(this::masked).toList());
        }
        return node.isString() ? Json.MAPPER.getNodeFactory().stringNode(masked(node.asString())) : node;
    }

    private String masked(String text) {
        String masked = text;
        for (Map.Entry<String, String> mask : masks.entrySet()) {
            masked = masked.replace(mask.getKey(), mask.getValue());
        }
        return masked;
    }
}
