package dev.paceproof.campaign.work;

import static java.util.Objects.requireNonNull;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.gates.PatchGates;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.engine.source.Tree;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes submissions from their commitment to the queue for a round. Each stage reads what is stored, does work that can
 * be done twice, and appends one event, so a restart at any moment loses and doubles nothing.
 */
record SubmissionStages(StageContext context) {
    private static final Logger LOG = LoggerFactory.getLogger(SubmissionStages.class);

    static final int MAX_FAULTS = 6;

    private record Next(Stage stage, Record detail) {}

    /** One submission's next stage. The heavy stages are those that run a stranger's code. */
    Optional<DueStep> due(boolean heavy, Set<String> underWay) {
        for (Submission submission :
                context.database().read(tables -> tables.submissions().ready(Stage.COMMITTED, Stage.BUILT))) {
            Campaign campaign =
                    context.database().read(tables -> tables.campaigns().get(submission.campaignId()));
            boolean runsCode = submission.stage() == Stage.SURFACE_OK
                    || submission.stage() == Stage.BUILDING
                    || (submission.stage() == Stage.APPLIED
                            && !campaign.rules().surface().isEmpty());
            if (runsCode == heavy && !underWay.contains(submission.id()) && !waits(campaign, submission)) {
                return Optional.of(new DueStep(submission.id(), () -> advance(campaign, submission)));
            }
        }
        return Optional.empty();
    }

    private boolean waits(Campaign campaign, Submission submission) {
        return submission.patch() == null
                ? context.database()
                        .now()
                        .isBefore(submission
                                .committedAt()
                                .plusMillis(campaign.rules().submitters().uploadWithinMs()))
                : submission.stage() == Stage.APPLIED
                        && context.database()
                                .read(tables ->
                                        tables.submissions().awaited(submission).isPresent());
    }

    private void advance(Campaign campaign, Submission submission) throws InterruptedException {
        Next next;
        try {
            next = stepOrReject(campaign, submission);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            StageContext.rethrowStopOrOutage(e);
            LOG.error(
                    "Submission {} met a fault after {}, on try {} of {}.",
                    submission.id(),
                    Json.word(submission.stage()),
                    submission.faults() + 1,
                    MAX_FAULTS,
                    e);
            if (submission.faults() + 1 < MAX_FAULTS) {
                context.database()
                        .change(tables -> tables.submissions()
                                .noteFault(submission.id(), Duration.ofSeconds(1L << (2 * submission.faults()))));
                return;
            }
            next = new Next(
                    Stage.INFRA_FAILED,
                    new Details.Ended(
                            Reason.INFRASTRUCTURE,
                            "The server failed " + MAX_FAULTS + " times at this stage. Submit the patch again later.",
                            null));
        }
        Next reached = next;
        context.database().change(tables -> tables.submissions().append(submission, reached.stage(), reached.detail()));
    }

    /** A sentence that names one of the patch's files goes whole into its private log alone. */
    private Next stepOrReject(Campaign campaign, Submission submission) throws IOException, InterruptedException {
        try {
            return step(campaign, submission);
        } catch (Rejection e) {
            Threads.requireRunning();
            String sentence = context.masks(campaign) ? PublicText.sentence(e) : e.sentence();
            if (!sentence.equals(e.sentence())) {
                context.storage().log(submission.id(), "rejected", e.sentence());
            }
            return new Next(Stage.REJECTED, new Details.Ended(e.reason(), sentence, null));
        }
    }

    private Next step(Campaign campaign, Submission submission) throws Rejection, IOException, InterruptedException {
        if (submission.patch() == null) {
            throw new Rejection(
                    Reason.NOT_UPLOADED,
                    "The patch did not follow its commitment within "
                            + Format.duration(campaign.rules().submitters().uploadWithinMs()) + ".");
        }
        byte[] patch = context.storage().blobs().get(submission.patch());
        String hash = PatchGates.hash(patch);
        return switch (submission.stage()) {
            case COMMITTED ->
                new Next(
                        Stage.PICKED_UP,
                        new Details.PickedUp(Duration.between(
                                        submission.committedAt(),
                                        context.database().now())
                                .toMillis()));
            case PICKED_UP -> {
                new PatchGates(campaign.rules()).checkSize(patch.length);
                yield new Next(Stage.FETCHED, new Details.Fetched(patch.length, hash));
            }
            case FETCHED -> verify(submission.commitment(), hash);
            case VERIFIED -> {
                try (Tree tree = patched(context.storage().read(campaign, 0), patch)) {
                    yield new Next(Stage.APPLIED, new Details.Applied(campaign.sourceCommit(), tree.id()));
                }
            }
            case APPLIED -> checkSurface(campaign, submission, patch);
            case SURFACE_OK ->
                new Next(
                        Stage.BUILDING,
                        new Details.Building(
                                context.storage().manifest(campaign).toolchain(),
                                context.dispatcher().sandboxed()));
            case BUILDING -> build(campaign, submission, patch);
            case IMAGE_PUSHED -> {
                String image = requireNonNull(submission.image());
                yield new Next(
                        Stage.BUILT,
                        new Details.Built(
                                image,
                                image.substring(0, image.lastIndexOf('@')) + ":" + submission.patch(),
                                "/api/submissions/" + submission.id() + "/log"));
            }
            case BUILT -> new Next(Stage.BENCH_QUEUED, new Details.Queued(null, null));
            default -> throw new IllegalStateException("A round moves it from " + submission.stage());
        };
    }

    private static Next verify(Commitment commitment, String hash) throws Rejection, IOException {
        if (!commitment.verifies()) {
            throw new IOException("its stored commitment is damaged");
        }
        if (!hash.equals(commitment.patchHash())) {
            throw new Rejection(
                    Reason.HASH_MISMATCH, "The patch that was uploaded is not the one that was committed to.");
        }
        return new Next(Stage.VERIFIED, new Details.Verified("ok", hash));
    }

    private Tree patched(CampaignFile file, byte[] patch) throws Rejection, IOException, InterruptedException {
        return Commit.of(file.origin().source(), context.storage().home()).patched(patch);
    }

    private Next checkSurface(Campaign campaign, Submission submission, byte[] patch)
            throws Rejection, IOException, InterruptedException {
        CampaignFile file = context.storage().read(campaign, 0);
        PatchGates.Passed passed;
        try (Tree tree = patched(file, patch)) {
            passed = new PatchGates(file.rules()).checkChanges(tree);
        }
        Optional<Submission> original =
                context.database().read(tables -> tables.submissions().original(submission, passed.fingerprint()));
        if (original.isPresent()) {
            throw new Rejection(
                    Reason.DUPLICATE,
                    "It makes the same change as submission " + original.get().id() + ", which was committed first.");
        }
        List<String> command = file.rules().surface();
        if (!command.isEmpty()) {
            logged(submission, "surface", log -> {
                context.dispatcher()
                        .checkSurface(
                                ticket("surface", file, submission), context.job(file, patch, null), command, log);
                return log;
            });
        }
        return new Next(
                Stage.SURFACE_OK,
                new Details.SurfaceOk(
                        context.masks(campaign)
                                ? Collections.nCopies(passed.files().size(), Secrets.MASK)
                                : passed.files(),
                        passed.fingerprint(),
                        !command.isEmpty()));
    }

    private Next build(Campaign campaign, Submission submission, byte[] patch)
            throws Rejection, IOException, InterruptedException {
        CampaignFile file = context.unchanged(campaign, 0);
        BuildJob job =
                context.job(file, patch, context.storage().manifest(campaign).toolchain());
        Builder.Built built = logged(
                submission, "build", log -> context.dispatcher().build(ticket("build", file, submission), job, log));
        return new Next(
                Stage.IMAGE_PUSHED,
                new Details.Pushed(
                        context.masks(campaign) ? PublicText.image(built.image()) : built.image(),
                        Image.digestOf(built.image()),
                        built.durationMs()));
    }

    /** After a fault the work is done anew, and after a restart it is not. */
    private static Dispatcher.Ticket ticket(String work, CampaignFile file, Submission submission) {
        return new Dispatcher.Ticket(
                work + "-" + submission.id() + "-" + submission.faults(),
                file.rules().hardware(),
                "The " + work + " of " + submission.id());
    }

    private interface Logging<T> {
        T run(Path log) throws Rejection, IOException, InterruptedException;
    }

    private <T> T logged(Submission submission, String heading, Logging<T> work)
            throws Rejection, IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(context.storage().home())) {
            Path log = scratch.root().resolve("log");
            try {
                return work.run(log);
            } finally {
                if (Files.exists(log)) {
                    context.storage().log(submission.id(), heading, SystemText.ofFile(log.toString()));
                }
            }
        }
    }
}
