package dev.paceproof.evidence.run;

import dev.paceproof.evidence.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Whether a run's files are as they were sealed, and give the result that it recorded.
 *
 * @param digest the hash that stands for all the sealed files
 */
public record Verification(
        boolean passed, List<String> problems, @Nullable String digest) {
    /** Of a result's text, only these keys must recur. The rest is prose and paths, which a release may reword. */
    private static final Set<String> BINDING_TEXT = Set.of(
            "verdict",
            "status",
            "kind",
            "primary_metric",
            "winner",
            "outcome",
            "gate_failures",
            "gates_skipped",
            "ranking",
            "reference",
            "identity",
            "sha256",
            "artifact_sha256",
            "final_image",
            "leader",
            "leader_before",
            "seed_commitment",
            "manifest_hash",
            "patch_hash");

    private static final Pattern GATE_STATUS = Pattern.compile("(?s)/variants/.+/status/[^/]+");

    /** The function gives a run's result from its other files. It is called only on files that match their seals. */
    public static Verification of(RunFolder folder, Function<RunFolder, Object> recompute) {
        List<String> problems = new ArrayList<>();
        String digest = null;
        try {
            digest = folder.seals().digest();
            problems.addAll(folder.seals().problems());
            if (problems.isEmpty() && !folder.finished()) {
                problems.add("The run has no sealed result: it was stopped early, or its result was removed."
                        + " What it did seal is intact, and `paceproof resume` continues a trial.");
            }
            if (problems.isEmpty()) {
                folder.seals().unsealed("").stream()
                        .filter(name -> name.contains("/") && name.matches(".*\\.jsonl?"))
                        .forEach(name -> problems.add(name + " was added after the run."));
            }
            if (problems.isEmpty()) {
                JsonNode recomputed = Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(recompute.apply(folder)));
                compare("", "", folder.read(RunFolder.RESULT, JsonNode.class), recomputed, problems);
            }
        } catch (DamagedEvidenceException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
        return new Verification(problems.isEmpty(), problems, digest);
    }

    /** Keys that only the recomputed result has are a later release's additions. */
    private static void compare(
            String path, String key, JsonNode recorded, JsonNode recomputed, List<String> problems) {
        if (recorded.isObject()) {
            recorded.properties()
                    .forEach(entry -> compare(
                            path + "/" + entry.getKey(),
                            entry.getKey(),
                            entry.getValue(),
                            recomputed.path(entry.getKey()),
                            problems));
        } else if (recorded.isArray() && !BINDING_TEXT.contains(key)) {
            for (int i = 0; i < recorded.size(); i++) {
                compare(path + "/" + i, key, recorded.get(i), recomputed.path(i), problems);
            }
        } else if ((!recorded.isString()
                        || BINDING_TEXT.contains(key)
                        || GATE_STATUS.matcher(path).matches())
                && !recorded.equals(recomputed)) {
            problems.add(RunFolder.RESULT + " has " + recorded + " at " + path + ", but the evidence gives "
                    + (recomputed.isMissingNode() ? "nothing" : recomputed) + ".");
        }
    }
}
