package dev.paceproof.campaign.work;

import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.manifest.FrozenCampaign;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSets;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The storage, dispatcher and signing key that every stage uses.
 *
 * @param repository in a registry; null keeps images in the layout folder
 * @param notes the operator's log
 */
public record StageContext(
        Storage storage,
        Dispatcher dispatcher,
        SigningKey key,
        @Nullable String repository,
        Consumer<String> notes,
        Hooks hooks) {
    Database database() {
        return storage.database();
    }

    /** The campaign as it was frozen, once its weights, suites and dataset are seen to be the same. */
    CampaignFile unchanged(Campaign campaign, long seed) throws IOException, InterruptedException {
        FrozenCampaign frozen = storage.frozen(campaign);
        List<String> changed = frozen.changedFiles(storage.home());
        if (!changed.isEmpty()) {
            throw new IOException("the campaign is no longer as it was frozen, at " + changed.getFirst());
        }
        return frozen.read(campaign.name(), campaign.rules(), seed);
    }

    BuildJob job(CampaignFile file, byte @Nullable [] patch, @Nullable String toolchain) {
        return new BuildJob(
                file.origin().source(),
                patch,
                file.origin().build(),
                patch == null,
                patch == null ? baselineTag(file.origin().source().commit()) : Sha256.of(patch),
                repository,
                toolchain);
    }

    public static String baselineTag(String commit) {
        return "baseline-" + commit;
    }

    /** The baseline under a label, in an image. Only the baseline itself owns the compile cache. */
    Side side(CampaignFile file, String label, String image, String baselineImage) {
        return file.baseline()
                .named(label)
                .built(
                        inOwnLayout(image),
                        new Origin.Confinement(
                                Sha256.of(baselineImage + file.baseline().commandLine()),
                                label.equals(Side.BASELINE),
                                dispatcher.sandboxed()));
    }

    /** An image's name holds the state folder's path as it was then, and the folder may have been moved since. Or that place is masked. */
    private String inOwnLayout(String image) {
        String digest = "@" + Image.digestOf(image);
        return image.startsWith(Secrets.MASK) && repository != null
                ? repository + digest
                : image.startsWith(Image.LAYOUT) || image.startsWith(Secrets.MASK)
                        ? Image.LAYOUT + storage.home().layout() + digest
                        : image;
    }

    /** Throws what is no fault of the step itself: a stop, or a service that is away. */
    static void rethrowStopOrOutage(Throwable failure) throws InterruptedException {
        Threads.requireRunning();
        if (failure instanceof Unavailable away) {
            throw away;
        }
    }

    /** Whether the campaign keeps paths, hosts and its patches' file names out of what it publishes. Older ones go on as they began. */
    boolean masks(Campaign campaign) throws IOException {
        return RuleSets.RELEASED
                .find(storage.manifest(campaign).judgeVersion())
                .map(rules -> rules.asks(Procedure.GUARDED_CONTEST))
                .orElse(true);
    }
}
