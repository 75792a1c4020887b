package dev.paceproof.campaign.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.manifest.FrozenCampaign;
import dev.paceproof.campaign.manifest.Manifest;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.ablation.Control;
import dev.paceproof.judge.rules.RuleSets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds a draft's baseline, runs it as a challenger to itself, and freezes the manifest if it passes. */
record CampaignOpener(StageContext context) {
    private static final Logger LOG = LoggerFactory.getLogger(CampaignOpener.class);

    Optional<DueStep> due(Set<String> underWay) {
        return context.database().read(tables -> tables.campaigns().opening()).stream()
                .filter(campaign -> !underWay.contains(campaign.id()))
                .findFirst()
                .map(campaign -> new DueStep(campaign.id(), () -> open(campaign)));
    }

    private void open(Campaign campaign) throws InterruptedException {
        try (Scratch scratch = Scratch.create(context.storage().home())) {
            Path path = context.storage().campaignFile(campaign.bundle(), campaign.weights());
            Manifest.Terms terms = Manifest.Terms.of(path, context.storage().home());
            // The control runs on what is about to be frozen, just as every round will.
            CampaignFile file =
                    new FrozenCampaign(terms, path).read(campaign.name(), campaign.rules(), RunHeader.drawSeed());
            String hash = context.storage()
                    .blobs()
                    .put(Json.pretty(freeze(campaign, file, terms, scratch.root()))
                            .getBytes(UTF_8));
            context.database().change(tables -> {
                // An earlier release may have made the draft, with defaults of its own.
                tables.campaigns()
                        .setRules(
                                campaign.id(),
                                file.rules(),
                                file.spec().policy().ceilings());
                tables.campaigns().open(campaign.id(), hash);
            });
            context.notes().accept("Campaign " + campaign.id() + " is open.");
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            StageContext.rethrowStopOrOutage(e);
            context.database()
                    .change(tables -> tables.campaigns()
                            .setOpening(campaign.id(), false, requireNonNullElse(e.getMessage(), e.toString())));
            LOG.warn(
                    "Campaign {} cannot open. {}",
                    campaign.id(),
                    e.getMessage(),
                    e instanceof InputException ? null : e);
        }
    }

    private Manifest freeze(Campaign campaign, CampaignFile file, Manifest.Terms terms, Path scratch)
            throws IOException, InterruptedException {
        context.hooks().missingFor(file.rules()).ifPresent(flag -> {
            throw new InputException("The campaign's file has " + flag.substring(2)
                    + ", and the server has no command for it. Start the server with " + flag + " COMMAND.");
        });
        Path log = scratch.resolve("build.log");
        Builder.Built built;
        try {
            if (!file.rules().surface().isEmpty()) {
                context.dispatcher()
                        .checkSurface(
                                ticket("surface", campaign),
                                context.job(file, null, null),
                                file.rules().surface(),
                                log);
            }
            built = context.dispatcher().build(ticket("build", campaign), context.job(file, null, null), log);
        } catch (Rejection e) {
            String text = SystemText.ofFile(log.toString());
            throw new InputException(
                    "The baseline fails. " + e.sentence() + "\n" + text.substring(Math.max(0, text.length() - 2000)),
                    e);
        }
        context.notes()
                .accept("The baseline of " + campaign.id()
                        + (built.durationMs() == 0
                                ? " was built before."
                                : " was built in " + Format.duration(built.durationMs()) + "."));
        TrialSpec control = Control.spec(file.spec(), label -> context.side(file, label, built.image(), built.image()));
        int judgeVersion = RuleSets.RELEASED.latest().version();
        RunFolder run = context.dispatcher()
                .trial(ticket("control", campaign), control, judgeVersion, scratch.resolve("control"));
        new Control(new TrialFiles(run).read()).failure().ifPresent(why -> {
            throw new InputException("The baseline fails its own gates or ceilings. " + why);
        });
        return new Manifest(RunHeader.FORMAT, judgeVersion, built.toolchain(), PublicText.image(built.image()), terms);
    }

    /** A draft can be opened again after it has failed, so no ticket is used twice. */
    private static Dispatcher.Ticket ticket(String work, Campaign campaign) {
        return new Dispatcher.Ticket(
                work + "-" + Database.newId(),
                campaign.rules().hardware(),
                "The baseline's " + work + " for " + campaign.name());
    }
}
