package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One side of a past run.
 *
 * @param verdict null for a side that others were held to, and while the run is unfinished
 * @param identity its fingerprint's key
 * @param hashes of its program, image, weights, sources and artifact
 */
public record PastSide(
        String label,
        @Nullable String verdict,
        @Nullable String reason,
        String identity,
        List<String> hashes,
        String command) {
    /** Empty for a run that launches no sides, or cannot be read. */
    public static List<PastSide> allOf(RunFolder run) {
        try {
            if (Job.ofKind(run.header().kind()).isEmpty()) {
                return List.of();
            }
            TrialIdentity identity = new TrialFiles(run).identity();
            JsonNode result = run.has(RunFolder.RESULT)
                    ? run.read(RunFolder.RESULT, JsonNode.class)
                    : Json.MAPPER.createObjectNode();
            return run.read(RunFolder.SPEC, TrialSpec.class).sides().stream()
                    .map(side -> {
                        JsonNode own = side.name().equals(Side.CANDIDATE) && !result.has("variants")
                                ? result
                                : result.path("variants").path(side.name());
                        Fingerprint fingerprint =
                                requireNonNull(identity.sides().get(side.name()));
                        return new PastSide(
                                side.name(),
                                own.path("verdict").stringValue(null),
                                own.path("reasons").path(0).stringValue(null),
                                fingerprint.key(),
                                List.copyOf(fingerprint.files().values()),
                                side.commandLine());
                    })
                    .toList();
        } catch (DamagedEvidenceException | InputException e) {
            return List.of();
        }
    }

    boolean failed() {
        return Json.word(Verdict.INCORRECT).equals(verdict)
                || Json.word(Verdict.OVER_BUDGET).equals(verdict);
    }
}
