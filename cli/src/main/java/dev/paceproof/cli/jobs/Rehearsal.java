package dev.paceproof.cli.jobs;

import dev.paceproof.campaign.gates.Preflight;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.manifest.FetchedCampaign;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.rules.RuleSets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A campaign's file and a patch, as a comparison that a submitter runs at home. */
record Rehearsal(Context context, Path file, Path patch, boolean unsandboxedAllowed) {
    /** The gates' result, if they reject the patch. */
    Optional<Preflight> rejection() throws IOException, InterruptedException {
        Optional<FetchedCampaign> fetched = FetchedCampaign.at(file);
        if (fetched.isPresent()) {
            tell(
                    "warning: This differs from the campaign's manifest, at ",
                    fetched.get().changes(context.home()));
            tell(
                    "The campaign's manifest is followed where this release would read its file otherwise: ",
                    fetched.get().overruled());
        }
        return Optional.of(Preflight.of(
                        CampaignFile.readAtHome(file),
                        patch,
                        context.home(),
                        () -> Jail.require(context.home(), unsandboxedAllowed)))
                .filter(result -> !result.accepted());
    }

    /** A fetched campaign's own, and otherwise the one that a campaign would open with. */
    int judgeVersion() {
        return FetchedCampaign.at(file)
                .map(fetched -> RuleSets.RELEASED.require(fetched.manifest().judgeVersion(), file.toString()))
                .orElseGet(RuleSets.RELEASED::latest)
                .version();
    }

    private void tell(String opening, List<String> places) {
        if (!places.isEmpty()) {
            context.say(opening + Format.shortened(String.join(", ", places), 400) + ".");
        }
    }

    /** Takes the spec that this release makes of the file and the flags. */
    TrialSpec withCandidate(TrialSpec resolved) {
        TrialSpec campaign =
                FetchedCampaign.at(file).map(fetched -> fetched.spec(resolved)).orElse(resolved);
        Side baseline = campaign.side(Side.BASELINE);
        return campaign.withSides(List.of(
                baseline,
                baseline.named(Side.CANDIDATE)
                        .from(baseline.origin()
                                .orElseThrow()
                                .withPatch(patch.toAbsolutePath().normalize().toString()))));
    }
}
