package dev.paceproof.campaign.gates;

import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.engine.source.Tree;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the gates make of a patch, with no server. Only a campaign knows whether it is a copy.
 *
 * @param files empty unless it applied
 * @param patchFingerprint null unless it passed the gates on paths
 * @param log what the surface command printed, if that failed
 */
public record Preflight(
        int format,
        String kind,
        String runDir,
        boolean accepted,
        @Nullable Reason reason,
        String summary,
        List<String> files,
        String patchHash,
        @Nullable String patchFingerprint,
        String commit,
        @Nullable String log) {
    /** The sandbox is asked for only if there is a surface command to run. */
    public static Preflight of(CampaignFile campaign, Path patchFile, Home home, Supplier<Jail> jail)
            throws IOException, InterruptedException {
        PatchGates gates = new PatchGates(campaign.rules());
        Commit commit = Commit.of(campaign.origin().source(), home);
        boolean huge = Files.isRegularFile(patchFile) && Files.size(patchFile) > CampaignRules.MOST_PATCH_BYTES;
        byte[] patch = huge ? new byte[0] : TextFiles.bytes(patchFile, CampaignRules.MOST_PATCH_BYTES);
        List<String> files = List.of();
        String fingerprint = null;
        Rejection rejection = null;
        try (Scratch scratch = Scratch.create(home);
                Tree tree = commit.tree()) {
            Path log = scratch.root().resolve("log");
            try {
                gates.checkSize(huge ? Files.size(patchFile) : patch.length);
                tree.apply(patch);
                files = PatchGates.files(tree.changes());
                fingerprint = gates.checkChanges(tree).fingerprint();
                if (!campaign.rules().surface().isEmpty()) {
                    new Builder(home, jail.get())
                            .checkSurface(
                                    commit,
                                    tree,
                                    campaign.origin().build(),
                                    campaign.rules().surface(),
                                    log);
                }
            } catch (Rejection e) {
                rejection = e;
            }
            return new Preflight(
                    RunHeader.FORMAT,
                    "preflight",
                    campaign.folder().toString(),
                    rejection == null,
                    rejection == null ? null : rejection.reason(),
                    rejection == null
                            ? "The patch passes the gates, and changes " + Format.counted(files.size(), "file") + "."
                            : rejection.sentence(),
                    files,
                    huge ? "sha256:" + Sha256.of(patchFile) : PatchGates.hash(patch),
                    fingerprint,
                    commit.hash(),
                    rejection != null && Files.exists(log) ? Format.shortened(Files.readString(log), 8000) : null);
        }
    }
}
