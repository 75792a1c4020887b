package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Sha256;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One server's answers to a check, kept so that it can stand as the baseline of later ones.
 *
 * @param spec has no secrets
 */
public record Reference(RunHeader header, TrialSpec spec, Launch launch) {
    public static final String KIND = "reference";
    private static final int LIMIT_BYTES = 256 << 20;
    private static final String MEND = " Record one with `paceproof check --save FILE`.";

    private record Sealed(int format, String kind, String sha256, JsonNode content) {}

    /** Nothing unless the server got through the whole check. */
    public static Optional<Reference> of(TrialEvidence check) {
        return check.launches(Side.CANDIDATE).stream()
                .filter(launch -> launch.record().failure() == null && check.ending() != null)
                .findFirst()
                .map(launch -> new Reference(check.header(), check.spec(), launch));
    }

    /** The hash is of the parsed content, so a file's line endings and indentation do not matter. */
    public static Reference read(Path file) {
        try {
            JsonNode root = Json.MAPPER.readTree(TextFiles.read(file, LIMIT_BYTES));
            if (!root.path("kind").asString("").equals(KIND)) {
                throw new InputException(file + " is not a reference." + MEND);
            }
            if (root.path("format").asInt(0) > RunHeader.FORMAT) {
                throw new InputException(file + " was written by a later release. Upgrade Paceproof.");
            }
            if (!hash(root.path("content")).equals(root.path("sha256").asString(""))) {
                throw new InputException(file + " was changed after it was saved." + MEND);
            }
            return Json.MAPPER.treeToValue(root.path("content"), Reference.class);
        } catch (JacksonException e) {
            throw new InputException(file + " is not a reference, or was cut short: it is not valid JSON." + MEND, e);
        }
    }

    /** What {@link #read} reads. */
    public String fileText() {
        JsonNode content = Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(this));
        return Json.MAPPER.writeValueAsString(new Sealed(RunHeader.FORMAT, KIND, hash(content), content)) + "\n";
    }

    private static String hash(JsonNode content) {
        return Sha256.of(content.toString());
    }

    /** Its launch, under the baseline's name. */
    public Launch asBaseline() {
        LaunchRecord own = launch.record();
        return new Launch(
                new LaunchRecord(
                        Side.BASELINE,
                        own.startedAt(),
                        false,
                        own.capabilities(),
                        own.processes(),
                        own.phases(),
                        own.checks(),
                        null,
                        List.of(),
                        null,
                        null,
                        own.times(),
                        own.purpose(),
                        null,
                        own.survey()),
                launch.phases());
    }
}
