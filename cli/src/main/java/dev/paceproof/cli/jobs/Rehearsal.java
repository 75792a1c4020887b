package dev.paceproof.cli.jobs;

import dev.paceproof.campaign.gates.Preflight;
import dev.paceproof.campaign.manifest.Bundle;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.manifest.Manifest;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/** A campaign's file and a patch, as a comparison that a submitter runs at home. */
record Rehearsal(Context context, Path file, Path patch, boolean unsandboxedAllowed) {
    /** The gates' result, if they reject the patch. */
    Optional<Preflight> rejection() throws IOException, InterruptedException {
        Path manifest = file.resolveSibling(Bundle.MANIFEST);
        if (file.endsWith(Bundle.FILE) && Files.exists(manifest)) {
            warnOfDifferences(manifest);
        }
        return Optional.of(Preflight.of(
                        CampaignFile.read(file),
                        patch,
                        context.home(),
                        () -> Jail.require(context.home(), unsandboxedAllowed)))
                .filter(result -> !result.accepted());
    }

    private void warnOfDifferences(Path manifest) throws IOException {
        try {
            List<String> places = Json.MAPPER
                    .readValue(TextFiles.read(manifest, 64 << 20), Manifest.class)
                    .differences(file, context.home());
            if (!places.isEmpty()) {
                context.say("warning: This differs from the campaign's manifest, at "
                        + Format.shortened(String.join(", ", places), 400) + ".");
            }
        } catch (JacksonException e) {
            throw new InputException(manifest + " is damaged. Run `paceproof campaign fetch` again.", e);
        }
    }

    TrialSpec withCandidate(TrialSpec campaign) {
        Side baseline = campaign.side(Side.BASELINE);
        return campaign.withSides(List.of(
                baseline,
                baseline.named(Side.CANDIDATE)
                        .from(baseline.origin()
                                .orElseThrow()
                                .withPatch(patch.toAbsolutePath().normalize().toString()))));
    }
}
