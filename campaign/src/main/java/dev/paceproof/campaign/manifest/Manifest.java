package dev.paceproof.campaign.manifest;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everything that can change a verdict in a campaign. Its hash is the SHA-256 of its JSON text.
 *
 * @param toolchain the base image's digest, or a hash of the host's compilers
 * @param baselineImage by digest
 */
public record Manifest(int format, int judgeVersion, String toolchain, String baselineImage, Terms terms) {
    /**
     * The part that follows from the campaign's folder alone.
     *
     * @param trial the spec with every default resolved, at a seed of 0, with paths from that folder
     * @param files SHA-256 of each weight, suite and dataset
     */
    public record Terms(JsonNode trial, JsonNode rules, SortedMap<String, String> files) {
        /** Of an unpacked bundle. */
        public static Terms of(Path file, Home home) throws IOException {
            CampaignFile campaign = CampaignFile.read(file);
            String folder =
                    Json.MAPPER.writeValueAsString(campaign.folder().toString()).replaceAll("\"$", "");
            ObjectNode trial = Json.MAPPER
                    .readTree(Json.MAPPER.writeValueAsString(campaign.spec()).replace(folder, "\"."))
                    .asObject()
                    .without("name");
            ObjectNode rules = Json.MAPPER
                    .readTree(Json.MAPPER.writeValueAsString(campaign.rules()))
                    .asObject()
                    .without(List.of("reveal", "submitters"));
            SortedMap<String, String> files = new TreeMap<>();
            for (Path path : Stream.concat(
                            campaign.baseline().weights().stream().map(Path::of),
                            Stream.of(campaign.folder().resolve("files")))
                    .filter(Files::exists)
                    .toList()) {
                files.put(campaign.folder().relativize(path).toString(), new Fingerprints(home).hash(path));
            }
            return new Terms(trial, rules, files);
        }
    }

    /** Where the folder no longer gives these terms, as JSON pointers. Keys that a later release adds are no difference. */
    public List<String> differences(Path file, Home home) throws IOException {
        List<String> places = new ArrayList<>();
        compare("", Json.MAPPER.valueToTree(terms), Json.MAPPER.valueToTree(Terms.of(file, home)), places);
        return places;
    }

    private static void compare(String path, JsonNode frozen, JsonNode now, List<String> places) {
        if (frozen.isObject() && (!path.endsWith("/env") || frozen.size() == now.size())) {
            frozen.properties()
                    .forEach(entry ->
                            compare(path + "/" + entry.getKey(), entry.getValue(), now.path(entry.getKey()), places));
        } else if (frozen.isArray() && frozen.size() == now.size()) {
            IntStream.range(0, frozen.size()).forEach(i -> compare(path + "/" + i, frozen.get(i), now.path(i), places));
        } else if (!frozen.equals(now)) {
            places.add(path);
        }
    }
}
