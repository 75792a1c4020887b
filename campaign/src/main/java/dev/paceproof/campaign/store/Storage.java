package dev.paceproof.campaign.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.campaign.manifest.Bundle;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.manifest.FrozenCampaign;
import dev.paceproof.campaign.manifest.Manifest;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.rules.RuleSets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** A server's database, blobs and state folder. The folder holds only what can be made again, and rounds that are running. */
public record Storage(Database database, BlobStore blobs, Path folder, Home home) {
    /** The campaign's file in its unpacked bundle, with links to its weights. */
    public Path campaignFile(String bundle, Campaign.Weights weights) throws IOException, InterruptedException {
        Path place = folder.resolve("campaigns/%.24s".formatted(Sha256.of(bundle + weights)));
        try (MachineLock _ = MachineLock.acquire(folder.resolve("campaigns/.lock"), _ -> {})) {
            if (!Files.exists(place)) {
                Path draft = folder.resolve("campaigns/.draft");
                StateFiles.deleteTree(draft);
                try (InputStream in = blobs.open(bundle)) {
                    Bundle.unpack(in, draft, false);
                }
                for (String path : weights.paths()) {
                    Files.createSymbolicLink(
                            draft.resolve(Build.weightPlace(path).substring(1)), Path.of(path));
                }
                Files.move(draft, place, StandardCopyOption.ATOMIC_MOVE);
            }
        }
        return place.resolve(Bundle.FILE);
    }

    /** A campaign that has been opened, as its manifest froze it. The seed draws its tasks. */
    public CampaignFile read(Campaign campaign, long seed) throws IOException, InterruptedException {
        return frozen(campaign).read(campaign.name(), campaign.rules(), seed);
    }

    public FrozenCampaign frozen(Campaign campaign) throws IOException, InterruptedException {
        return new FrozenCampaign(manifest(campaign).terms(), campaignFile(campaign.bundle(), campaign.weights()));
    }

    public Manifest manifest(Campaign campaign) throws IOException {
        return Json.MAPPER.readValue(blobs.get(requireNonNull(campaign.manifestHash())), Manifest.class);
    }

    /** A release that lacks an open campaign's judge would make every round of it void, so it must not serve at all. */
    public void requireJudges(RuleSets versions) {
        for (Campaign campaign : database.read(tables -> tables.campaigns().unsettled())) {
            try {
                versions.require(manifest(campaign).judgeVersion(), "The campaign " + campaign.id());
            } catch (IOException _) {
                // A lost manifest stops only its own campaign, whose stages report it.
            }
        }
    }

    public Optional<RoundResult> result(RoundRow round) throws IOException {
        return round.result() == null
                ? Optional.empty()
                : Optional.of(Json.MAPPER.readValue(blobs.get(round.result()), RoundResult.class));
    }

    /** Adds to a submission's private log, of which the last 4 MiB are kept. */
    public void log(String submissionId, String heading, String text) throws IOException {
        String earlier =
                database.read(tables -> tables.submissions().get(submissionId)).log();
        String all = (earlier == null ? "" : new String(blobs.get(earlier), UTF_8)) + "== " + heading + "\n"
                + text.stripTrailing() + "\n";
        String blob =
                blobs.put(all.substring(Math.max(0, all.length() - (4 << 20))).getBytes(UTF_8));
        database.change(tables -> tables.submissions().setLog(submissionId, blob));
    }
}
