package dev.paceproof.campaign.manifest;

import static java.util.Objects.requireNonNullElseGet;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.TrialSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A campaign as its manifest froze it, on this host.
 *
 * <p>The spec and the rules are the manifest's own JSON, and the campaign's file is not resolved again. So no default
 * of the running release applies. A key that was added after the campaign opened is absent, and reads as null, false or
 * zero, as it does in old evidence: that value must always mean "as before the key".
 *
 * @param file the campaign's file in its unpacked bundle
 */
public record FrozenCampaign(Manifest.Terms terms, Path file) {
    public FrozenCampaign {
        file = file.toAbsolutePath().normalize();
    }

    /** The name, who may submit and what is revealed are no part of a manifest, and so come from the caller. */
    public CampaignFile read(String name, CampaignRules unfrozen, long seed) {
        ObjectNode rules = JsonMerge.tree(unfrozen)
                .retain(Manifest.UNFROZEN_RULES)
                .setAll(terms.rules().asObject());
        return new CampaignFile(file, spec(name, seed), Json.MAPPER.treeToValue(rules, CampaignRules.class));
    }

    /** It has the baseline alone. */
    public TrialSpec spec(String name, long seed) {
        ObjectNode trial = terms.trial().deepCopy().asObject().put("name", name).put("seed", seed);
        Map<String, String> builtIn = requireNonNullElseGet(terms.builtInSuites(), FrozenSuites::ofFirstRelease);
        trial.set("checks", new FrozenSuites(file, builtIn).redrawn(trial.path("checks"), seed));
        locate(trial.at("/workload/prompts"), "dataset");
        for (JsonNode side : trial.path("sides")) {
            Stream.of("directory", "weights", "sources").forEach(key -> locate(side, key));
            locate(side.at("/origin/source"), "repo");
        }
        return Json.MAPPER.treeToValue(trial, TrialSpec.class);
    }

    /** A manifest's paths start at the campaign's folder. A command's words are no such paths, whatever they look like. */
    private void locate(JsonNode parent, String key) {
        if (parent.path(key) instanceof ArrayNode paths) {
            IntStream.range(0, paths.size())
                    .forEach(i -> paths.set(i, absolute(paths.get(i).asString()).toString()));
        } else if (parent.path(key).isString()) {
            parent.asObject().put(key, absolute(parent.path(key).asString()).toString());
        }
    }

    private Path absolute(String path) {
        return file.resolveSibling(path).normalize();
    }

    /** The weights, suites and dataset that are missing here, or no longer have the hash that was frozen. */
    public List<String> changedFiles(Home home) throws IOException {
        List<String> changed = new ArrayList<>();
        for (Map.Entry<String, String> frozen : terms.files().entrySet()) {
            Path path = absolute(frozen.getKey());
            if (!Files.exists(path) || !new Fingerprints(home).hash(path).equals(frozen.getValue())) {
                changed.add(frozen.getKey());
            }
        }
        return changed;
    }
}
