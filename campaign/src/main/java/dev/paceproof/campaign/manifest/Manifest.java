package dev.paceproof.campaign.manifest;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.spec.suite.SuiteReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everything that can change a verdict in a campaign. Its hash is the SHA-256 of its JSON text, which is
 * kept as it was written and never made again.
 *
 * @param toolchain the base image's digest, or a hash of the host's compilers
 * @param baselineImage by digest
 */
public record Manifest(int format, int judgeVersion, String toolchain, String baselineImage, Terms terms) {
    static final List<String> UNFROZEN_RULES = List.of("reveal", "submitters");

    /**
     * The part that follows from the campaign's folder alone.
     *
     * @param trial the spec with every default resolved, at a seed of 0, with paths from that folder
     * @param files SHA-256 of each weight, suite and dataset
     * @param builtInSuites the text of each, by name; null in a manifest of the first release
     */
    public record Terms(
            JsonNode trial,
            JsonNode rules,
            SortedMap<String, String> files,
            @Nullable SortedMap<String, String> builtInSuites) {
        /** Of an unpacked bundle. */
        public static Terms of(Path file, Home home) throws IOException {
            CampaignFile campaign = CampaignFile.read(file);
            String folder =
                    Json.MAPPER.writeValueAsString(campaign.folder().toString()).replaceAll("\"$", "");
            ObjectNode trial = Json.MAPPER
                    .readTree(Json.MAPPER.writeValueAsString(campaign.spec()).replace(folder, "\"."))
                    .asObject()
                    .without("name");
            ObjectNode rules = JsonMerge.tree(campaign.rules()).without(UNFROZEN_RULES);
            SortedMap<String, String> files = new TreeMap<>();
            for (Path path : Stream.concat(
                            campaign.baseline().weights().stream().map(Path::of),
                            Stream.of(campaign.folder().resolve("files")))
                    .filter(Files::exists)
                    .toList()) {
                files.put(campaign.folder().relativize(path).toString(), new Fingerprints(home).hash(path));
            }
            return new Terms(trial, rules, files, SuiteReader.builtIn());
        }
    }
}
