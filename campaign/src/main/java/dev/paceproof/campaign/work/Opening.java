package dev.paceproof.campaign.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.manifest.Manifest;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.core.ablation.AblationJudgement;
import dev.paceproof.core.ablation.AblationResult;
import dev.paceproof.core.evidence.RunHeader;
import dev.paceproof.core.gates.OutputGate;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.patch.Rejection;
import dev.paceproof.core.spec.Ablation;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.trial.Phase;
import dev.paceproof.core.trial.TrialEvidence;
import dev.paceproof.core.trial.TrialFiles;
import dev.paceproof.core.verdict.Gate;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.sandbox.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds a draft's baseline, runs it as a challenger to itself, and freezes the manifest if it passes. */
record Opening(Workshop shop) {
    private static final String CONTROL = "control";

    /** False when no draft is waiting. */
    boolean next() throws InterruptedException {
        Campaign campaign =
                shop.database().read(tables -> tables.campaigns().nextOpening()).orElse(null);
        if (campaign == null) {
            return false;
        }
        try (Scratch scratch = Scratch.create(shop.storage().home())) {
            String hash = shop.storage()
                    .blobs()
                    .put(Json.pretty(freeze(campaign, scratch.root())).getBytes(UTF_8));
            shop.database().change(tables -> tables.campaigns().open(campaign.id(), hash));
            shop.notes().accept("Campaign " + campaign.id() + " is open.");
        } catch (IOException | RuntimeException e) {
            Workshop.requireRunning();
            shop.database()
                    .change(tables -> tables.campaigns()
                            .setOpening(campaign.id(), false, requireNonNullElse(e.getMessage(), e.toString())));
            shop.notes().accept("Campaign " + campaign.id() + " cannot open. " + e.getMessage());
        }
        return true;
    }

    private Manifest freeze(Campaign campaign, Path scratch) throws IOException, InterruptedException {
        CampaignFile file = shop.storage().read(campaign, RunHeader.drawSeed());
        Manifest.Terms terms = Manifest.Terms.of(file.file(), shop.storage().home());
        Path log = scratch.resolve("build.log");
        Builder.Built built;
        try {
            if (!file.rules().surface().isEmpty()) {
                shop.dispatcher()
                        .checkSurface(shop.job(file, null), file.rules().surface(), log);
            }
            built = shop.dispatcher().build(shop.job(file, null), log);
        } catch (Rejection e) {
            String text = SystemText.ofFile(log.toString());
            throw new InputException(
                    "The baseline fails. " + e.sentence() + "\n" + text.substring(Math.max(0, text.length() - 2000)),
                    e);
        }
        shop.notes()
                .accept("The baseline of " + campaign.id()
                        + (built.durationMs() == 0
                                ? " was built before."
                                : " was built in " + Format.duration(built.durationMs()) + "."));
        TrialSpec control = file.spec()
                .withSides(Stream.of(Side.BASELINE, CONTROL)
                        .map(label -> shop.side(file, label, built.image(), built.image()))
                        .toList())
                .with(new Ablation(0, List.of(), Map.of(), null));
        requireSound(new TrialFiles(shop.dispatcher().trial(control, scratch.resolve(CONTROL))).read());
        return new Manifest(
                RunHeader.FORMAT,
                Judgement.VERSION,
                shop.dispatcher().toolchain(file.origin().build()),
                built.image(),
                terms);
    }

    private static void requireSound(TrialEvidence evidence) {
        AblationResult result = new AblationJudgement(evidence).result();
        // Two sides that are broken alike pass each other.
        Gate output = OutputGate.judgeAlone(evidence.launches(Side.BASELINE).stream()
                .flatMap(launch -> launch.requests(Phase.LOAD).stream())
                .toList());
        if (result.outcome() != AblationResult.Outcome.SCREENED || output.hasFailed()) {
            String why = Stream.of(
                            result.reasons(),
                            requireNonNull(result.variants().get(CONTROL)).reasons(),
                            List.of(output.summary()))
                    .flatMap(List::stream)
                    .findFirst()
                    .orElseThrow();
            throw new InputException(
                    "The baseline fails its own gates or ceilings. " + why.replace("candidate", "baseline")
                            + result.baseline().failures().stream()
                                    .flatMap(failed ->
                                            Stream.ofNullable(failed.failure().logTail()))
                                    .map(tail -> "\n" + tail)
                                    .collect(joining()));
        }
    }
}
