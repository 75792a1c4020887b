package dev.paceproof.campaign.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.signing.RunSignature;
import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Rounds;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.Shortage;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Ablation;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Round;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Disclosure;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.round.RoundJudgement;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Seats queued submissions in a round, runs it, and keeps its evidence. */
record RoundStages(StageContext context, RoundRetries retries) {
    private static final Logger LOG = LoggerFactory.getLogger(RoundStages.class);

    /** So that a seed survives programs that read JSON numbers as doubles. */
    private static final long SEEDS = 1L << 53;

    /** An entry may be what voids its rounds, so after this many it runs alone, and can take no other with it. */
    private static final int ALONE_AFTER = 2;

    /** A round that was running, or one that it has just started. */
    Optional<DueStep> due(Set<String> underWay) {
        return context.database().read(tables -> tables.rounds().running()).stream()
                .filter(round -> !underWay.contains(round.id())
                        && retries.due(round.id(), context.database().now()))
                .findFirst()
                .or(this::seat)
                .map(round -> new DueStep(round.id(), () -> run(round)));
    }

    /** A campaign has one round at a time, since each must know who leads. */
    private Optional<RoundRow> seat() {
        return context.database()
                .write(tables -> tables.submissions().ready(Stage.BENCH_QUEUED, Stage.BENCH_QUEUED).stream()
                        .map(Submission::campaignId)
                        .distinct()
                        .filter(id -> tables.rounds().running().stream()
                                .noneMatch(round -> round.campaignId().equals(id)))
                        .flatMap(id -> seat(tables, tables.campaigns().get(id)).stream())
                        .findFirst());
    }

    private Optional<RoundRow> seat(Tables tables, Campaign campaign) {
        CampaignRules.Rounds rules = campaign.rules().rounds();
        List<Submission> waiting = tables.submissions().at(campaign.id(), Stage.BENCH_QUEUED);
        List<Submission> queued = waiting.getFirst().requeues() >= ALONE_AFTER
                ? List.of(waiting.getFirst())
                : waiting.stream()
                        .filter(each -> each.requeues() < ALONE_AFTER)
                        .limit(rules.size())
                        .toList();
        if (queued.size() < rules.size()
                && queued.stream()
                        .allMatch(each -> context.database()
                                .now()
                                .isBefore(each.updatedAt().plusMillis(rules.maxWaitMs())))) {
            return Optional.empty();
        }
        RoundRow round = tables.rounds()
                .add(campaign, new SecureRandom().nextLong(SEEDS), Database.newId() + Database.newId(), queued);
        queued.forEach(each -> tables.submissions()
                .append(
                        each,
                        Stage.ROUND_ASSIGNED,
                        new Details.Assigned(round.id(), round.ordinal(), round.seedCommitment())));
        return Optional.of(round);
    }

    /** A round whose campaign mixes in public entropy waits for it, however long that takes. */
    private void run(RoundRow round) throws InterruptedException {
        if (round.mix() != null
                || context.database()
                                .read(tables -> tables.campaigns().get(round.campaignId()))
                                .rules()
                                .randomness()
                        == null) {
            runSeeded(round);
            return;
        }
        retries.postpone(round.id(), context.database().now());
        Optional<Round.Mix> mix = context.hooks().mix(round);
        if (mix.isPresent()) {
            runSeeded(context.database().write(tables -> tables.rounds().mix(round.id(), mix.get())));
        }
    }

    private void runSeeded(RoundRow round) throws InterruptedException {
        Path folder = context.storage().folder().resolve("rounds/" + round.id());
        try {
            List<Submission> entries = context.database()
                    .read(tables -> Stream.concat(
                                    Stream.ofNullable(round.defenderId()).map(tables.submissions()::get),
                                    tables.submissions().seatedIn(round.id()).stream())
                            .toList());
            Campaign campaign =
                    context.database().read(tables -> tables.campaigns().get(round.campaignId()));
            RunFolder run = context.dispatcher()
                    .trial(
                            new Dispatcher.Ticket(
                                    "round-" + round.id(),
                                    campaign.rules().hardware(),
                                    "Round " + round.ordinal() + " of " + campaign.name()),
                            spec(campaign, round, entries),
                            context.storage().manifest(campaign).judgeVersion(),
                            folder);
            RunFolder published = context.masks(campaign)
                    ? PublicEvidence.copy(
                            run, folder.resolve("published"), context.storage().home())
                    : run;
            // From the evidence, whatever whoever ran it made of it.
            RoundResult result = new RoundJudgement(new TrialFiles(published).read()).result();
            RunSignature.write(published, context.key());
            BlobStore blobs = context.storage().blobs();
            Rounds.Kept kept = new Rounds.Kept(
                    context.masks(campaign)
                            ? blobs.put(published.root().resolve(RunFolder.RESULT))
                            : blobs.put(Json.pretty(result).getBytes(UTF_8)),
                    blobs.put(Archives.pack(published.root(), folder.resolve("evidence.zip"))),
                    requireNonNull(published.seals().digest()));
            for (Submission entry : entries) {
                context.storage()
                        .log(
                                entry.id(),
                                "engine, last launch of round " + round.ordinal(),
                                SystemText.ofFile(
                                        Disclosure.privateLog(run, entry.id()).toString()));
            }
            context.database().change(tables -> new RoundSettlement(tables, round).of(result, kept));
            context.notes().accept("Round " + round.ordinal() + " of " + round.campaignId() + ": " + result.summary());
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            StageContext.rethrowStopOrOutage(e);
            Optional<Duration> pause = mayPass(e)
                    ? retries.afterFailure(round.id(), context.database().now())
                    : Optional.empty();
            if (pause.isPresent()) {
                LOG.error(
                        "Round {} of {} is unfinished, since Paceproof itself failed. It resumes in {}.",
                        round.ordinal(),
                        round.campaignId(),
                        Format.duration(pause.get().toMillis()),
                        e);
                return;
            }
            LOG.error("Round {} of {} could not be run, and is void.", round.ordinal(), round.campaignId(), e);
            context.database()
                    .change(tables -> new RoundSettlement(tables, round)
                            .asVoid("The round is void: the server could not run it.", null));
        }
        retries.forget(round.id());
        new Scratch(folder).close();
    }

    /**
     * Any other failure is a refusal that another try would only repeat: the campaign's files have changed, or the fleet
     * has used up its own attempts.
     */
    private static boolean mayPass(Throwable failure) {
        return Shortage.behind(failure).isPresent()
                || !(failure instanceof IOException || failure instanceof InputException);
    }

    private TrialSpec spec(Campaign campaign, RoundRow round, List<Submission> entries)
            throws IOException, InterruptedException {
        CampaignFile file = context.unchanged(campaign, round.mixedSeed());
        String baseline = context.storage().manifest(campaign).baselineImage();
        List<Side> sides = new ArrayList<>(List.of(context.side(file, Side.BASELINE, baseline, baseline)));
        SortedMap<String, String> patches = new TreeMap<>();
        for (Submission entry : entries) {
            sides.add(context.side(file, entry.id(), requireNonNull(entry.image()), baseline));
            patches.put(entry.id(), entry.commitment().patchHash());
        }
        CampaignRules.Rounds rules = campaign.rules().rounds();
        int leaders = round.defenderId() == null ? 0 : 1;
        int seats = Math.min(rules.finalists(), entries.size() - leaders);
        return file.spec()
                .withSides(sides)
                .with(new JobPlan.CampaignRound(
                        new Ablation(seats + leaders, List.of(), Map.of()),
                        new Round(
                                campaign.id(),
                                requireNonNull(campaign.manifestHash()),
                                round.ordinal(),
                                round.salt(),
                                round.defenderId(),
                                seats,
                                rules.maxDrift(),
                                patches,
                                round.mix())));
    }
}
