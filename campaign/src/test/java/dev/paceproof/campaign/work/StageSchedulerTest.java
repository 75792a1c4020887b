package dev.paceproof.campaign.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CarryOverViews;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.Stage;
import dev.paceproof.campaign.Repo;
import dev.paceproof.campaign.gates.PatchGates;
import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.intake.CarryOver;
import dev.paceproof.campaign.intake.Intake;
import dev.paceproof.campaign.intake.Operator;
import dev.paceproof.campaign.manifest.Bundle;
import dev.paceproof.campaign.manifest.CampaignFile;
import dev.paceproof.campaign.manifest.Manifest;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Details;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.judge.rules.RuleSets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The stages on a real database and real git, with a clock that the test moves and a machine that it breaks. */
class StageSchedulerTest implements Dispatcher {
    @TempDir
    Path folder;

    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private int buildFaults;
    private boolean away;
    private Runnable ownFailure = () -> {};
    private final List<Boolean> foundEarlierBlocks = new ArrayList<>();
    private final Set<String> tickets = new HashSet<>();
    private final List<List<String>> trials = new ArrayList<>();
    private final List<Integer> judges = new ArrayList<>();
    private int judgeVersion = 1;
    private Repo repo;
    private Installation installation;
    private Storage storage;
    private StageScheduler workers;
    private Campaign campaign;

    @Override
    public boolean sandboxed() {
        return true;
    }

    @Override
    public int parallelism() {
        return 1;
    }

    @Override
    public void checkSurface(Ticket ticket, BuildJob job, List<String> command, Path log) {
        throw new AssertionError("There is no surface command");
    }

    @Override
    public Builder.Built build(Ticket ticket, BuildJob job, Path log) throws IOException {
        assertThat(job.writesCache()).isFalse();
        assertThat(job.toolchain()).isEqualTo("tools");
        tickets.add(ticket.id());
        if (away) {
            throw new Unavailable("The fleet", new IOException("refused"));
        }
        if (buildFaults-- > 0) {
            throw new IOException("the disk is full");
        }
        return new Builder.Built("oci:/layout@sha256:" + job.tag(), 1, "tools");
    }

    @Override
    public RunFolder trial(Ticket ticket, TrialSpec spec, int judge, Path place) throws IOException {
        judges.add(judge);
        trials.add(spec.sides().stream().skip(1).map(Side::name).toList());
        foundEarlierBlocks.add(Files.exists(place.resolve("evidence/blocks")));
        Files.createDirectories(place.resolve("evidence/blocks"));
        ownFailure.run();
        throw new IOException("the host is gone");
    }

    @BeforeEach
    void open() throws Exception {
        repo = Repo.create(folder, "submitters: {anyone: true}\nrounds: {size: 2, max_wait: 1h}\n");
        installation = Installation.open(repo.home(), () -> now);
        storage = installation.storage();
        workers = new StageScheduler(new StageContext(storage, this, installation.key(), null, _ -> {}, Hooks.NONE));
        campaign = opened(repo.file());
    }

    private Campaign opened(Path file) throws Exception {
        Campaign draft = new Operator(storage)
                .create(
                        Files.write(
                                file.resolveSibling("bundle.zip"), Bundle.pack(CampaignFile.read(file), repo.home())),
                        CampaignFile.read(file).baseline().weights());
        new Operator(storage).open(draft.id());
        String hash = storage.blobs()
                .put(Json.pretty(new Manifest(
                                1,
                                judgeVersion,
                                "tools",
                                "oci:/layout@sha256:0",
                                Manifest.Terms.of(storage.campaignFile(draft.bundle(), draft.weights()), repo.home())))
                        .getBytes(UTF_8));
        storage.database().change(tables -> tables.campaigns().open(draft.id(), hash));
        return storage.database().read(tables -> tables.campaigns().get(draft.id()));
    }

    private Path variant(String old, String changed) throws IOException {
        return Files.writeString(
                folder.resolve("other.yaml"), Files.readString(repo.file()).replace(old, changed));
    }

    @AfterEach
    void close() throws IOException, InterruptedException {
        if (installation != null) {
            installation.close();
        }
    }

    private byte[] patch(int line) throws Exception {
        return repo.patch("sed -i 's/v" + line + " /w /' src/a.c; git diff");
    }

    private String commit(SigningKey key, byte[] patch) throws InterruptedException {
        return new Intake(storage)
                .commit(
                        campaign.id(),
                        Commitment.sign(key, campaign.id(), campaign.manifestHash(), PatchGates.hash(patch), ""),
                        "")
                .id();
    }

    private String upload(String id, SigningKey key, byte[] patch) throws IOException {
        return new Intake(storage)
                .upload(id, (place, _, _) -> Files.write(place, patch), key.sign(Commitment.uploadMessage(id, patch)))
                .id();
    }

    private String submit(byte[] patch) throws IOException, InterruptedException {
        SigningKey key = SigningKey.generate();
        return upload(commit(key, patch), key, patch);
    }

    private Submission after(Duration wait, String id) throws InterruptedException {
        now = now.plus(wait);
        boolean moved = true;
        while (moved) {
            Optional<DueStep> step = workers.quick().or(() -> workers.heavy(Set.of()));
            moved = step.isPresent();
            if (moved) {
                step.get().work().run();
            }
        }
        return storage.database().read(tables -> tables.submissions().get(id));
    }

    private Submission worked(String id) throws InterruptedException {
        return after(Duration.ZERO, id);
    }

    private static void refuses(Refusal.Code code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    @Test
    void theFirstCommitmentWinsThoughItsPatchComesSecond() throws Exception {
        SigningKey author = SigningKey.generate();
        String original = commit(author, patch(5));
        String copy = submit(repo.patch("sed -i 's,v5 .*,w = 5; // mine,' src/a.c; git diff"));
        assertThat(worked(copy).stage()).isEqualTo(Stage.APPLIED);

        upload(original, author, patch(5));

        assertThat(worked(copy).reason()).isEqualTo(Reason.DUPLICATE);
        assertThat(worked(original).stage()).isEqualTo(Stage.BENCH_QUEUED);
        assertThat(worked(copy).logHash())
                .isEqualTo(Sha256.of(worked(original).logHash() + "\n"
                        + worked(copy).commitment().publicKey() + "\n"
                        + worked(copy).commitment().message()));
    }

    @Test
    void onlyTheCommittedPatchFromItsOwnerInTimeGoesOn() throws Exception {
        SigningKey key = SigningKey.generate();
        String id = commit(key, patch(1));
        refuses(Refusal.Code.BAD_SIGNATURE, () -> upload(id, SigningKey.generate(), patch(2)));
        refuses(Refusal.Code.QUOTA, () -> commit(key, patch(2)));
        assertThat(new Intake(storage)
                        .commit(campaign.id(), worked(id).commitment(), "")
                        .id())
                .isEqualTo(id);

        assertThat(worked(upload(id, key, patch(2))).reason()).isEqualTo(Reason.HASH_MISMATCH);
        assertThat(after(Duration.ofMinutes(11), commit(key, patch(3))).reason())
                .isEqualTo(Reason.NOT_UPLOADED);
        assertThat(worked(submit(new byte[0])).reason()).isEqualTo(Reason.EMPTY_PATCH);
        Commitment real = Commitment.sign(key, campaign.id(), campaign.manifestHash(), PatchGates.hash(patch(4)), "");
        refuses(
                Refusal.Code.BAD_SIGNATURE,
                () -> new Intake(storage)
                        .commit(
                                campaign.id(),
                                new Commitment(
                                        real.campaignId(),
                                        real.manifestHash(),
                                        PatchGates.hash(patch(5)),
                                        real.publicKey(),
                                        real.nonce(),
                                        "",
                                        real.signature()),
                                ""));
    }

    @Test
    void theAllowListAndBansHold() throws Exception {
        campaign = opened(variant("anyone: true", "quota: 5"));
        SigningKey key = SigningKey.generate();
        refuses(Refusal.Code.NOT_ALLOWED, () -> commit(key, patch(1)));
        new Operator(storage).setListed(campaign.id(), KeyList.ALLOWED, key.publicKey(), true);
        String id = upload(commit(key, patch(1)), key, patch(1));
        assertThat(worked(id).stage()).isEqualTo(Stage.BENCH_QUEUED);

        new Operator(storage).setListed(campaign.id(), KeyList.BANNED, key.publicKey(), true);

        assertThat(worked(id).reason()).isEqualTo(Reason.BANNED);
        refuses(Refusal.Code.BANNED, () -> commit(key, patch(2)));
    }

    @Test
    void aFaultOfOursIsRetriedAndNeverHeldAgainstThePatch() throws Exception {
        buildFaults = SubmissionStages.MAX_FAULTS + 1;
        String id = submit(patch(1));
        for (int fault = 1; fault < SubmissionStages.MAX_FAULTS; fault++) {
            assertThat(after(Duration.ofMinutes(5), id).stage()).isEqualTo(Stage.BUILDING);
        }
        assertThat(after(Duration.ofMinutes(5), id).stage()).isEqualTo(Stage.INFRA_FAILED);

        String again = submit(patch(1));

        assertThat(worked(again).stage()).isEqualTo(Stage.BUILDING);
        assertThat(after(Duration.ofMinutes(1), again).stage()).isEqualTo(Stage.BENCH_QUEUED);
        assertThat(worked(again).events()).isEqualTo(10);
    }

    @Test
    void aServiceThatIsAwayIsNoFaultAndTheSameWorkIsTakenUpAgain() throws Exception {
        away = true;
        String id = submit(patch(1));
        for (int i = 0; i <= SubmissionStages.MAX_FAULTS; i++) {
            assertThatThrownBy(() -> worked(id)).isInstanceOf(Unavailable.class);
        }
        away = false;
        assertThat(worked(id).stage()).isEqualTo(Stage.BENCH_QUEUED);
        assertThat(tickets).hasSize(1);
    }

    @Test
    void aCampaignHasOneRoundAtATimeAndWorkUnderWayIsNotGivenOutAgain() throws Exception {
        for (int line = 1; line <= 4; line++) {
            submit(patch(line));
        }
        Set<String> rounds = new HashSet<>();
        for (Optional<DueStep> step = workers.quick();
                step.isPresent();
                step = workers.quick().or(() -> workers.heavy(rounds))) {
            String key = step.get().key();
            if (storage.database()
                    .read(tables -> tables.submissions().find(key))
                    .isPresent()) {
                step.get().work().run();
            } else {
                assertThat(rounds.add(key)).isTrue();
            }
        }
        assertThat(rounds).hasSize(1);
        int queued = storage.database().read(tables -> tables.submissions().count(Stage.BENCH_QUEUED));
        assertThat(queued).isEqualTo(2);
    }

    static Stream<Runnable> ownFailures() {
        return Stream.of(
                () -> {
                    throw new UncheckedIOException(new IOException("No space left on device"));
                },
                () -> {
                    throw new InputException("Cannot write.", new IOException("No space left on device"));
                },
                () -> {
                    throw new OutOfMemoryError("Java heap space");
                },
                () -> {
                    throw new IllegalStateException("a bug");
                });
    }

    @ParameterizedTest
    @MethodSource("ownFailures")
    void ourOwnFailureLeavesARoundToResumeAndCostsItsEntriesNothingUntilItHasRecurred(Runnable failure)
            throws Exception {
        ownFailure = failure;
        campaign = opened(variant("size: 2, max_wait: 1h", "size: 2, max_wait: 2h"));
        String id = submit(patch(1));
        worked(id);
        for (int tries = 1; tries < RoundRetries.MAX_TRIES; tries++) {
            Submission entry = after(Duration.ofHours(2), id);
            assertThat(trials).hasSize(tries);
            assertThat(entry.stage()).isEqualTo(Stage.ROUND_ASSIGNED);
            assertThat(entry.requeues()).isZero();
        }
        assertThat(after(Duration.ofHours(1), id).stage()).isEqualTo(Stage.ROUND_ASSIGNED);

        assertThat(after(Duration.ofHours(1), id).requeues()).isOne();
        assertThat(foundEarlierBlocks).containsExactly(false, true, true, true, true, true);
        int voided = storage.database().read(tables -> tables.rounds().count(RoundState.VOID));
        assertThat(voided).isOne();
    }

    @Test
    void voidRoundsRequeueTogetherThenAloneAndThenEnd() throws Exception {
        String one = submit(patch(1));
        assertThat(after(Duration.ofMinutes(59), one).stage()).isEqualTo(Stage.BENCH_QUEUED);
        assertThat(trials).isEmpty();
        String other = submit(patch(2));
        worked(other);
        for (int hour = 0; hour < 4; hour++) {
            after(Duration.ofHours(1), one);
        }

        assertThat(trials)
                .containsExactly(
                        List.of(one, other),
                        List.of(one, other),
                        List.of(one),
                        List.of(one),
                        List.of(other),
                        List.of(other));
        assertThat(List.of(worked(one), worked(other)))
                .allMatch(each -> each.stage() == Stage.INFRA_FAILED && each.reason() == Reason.ROUNDS_VOID);
    }

    @Test
    void theManifestCoversWhatCanChangeAVerdictAndChangedWeightsStopTheWork() throws Exception {
        Files.writeString(folder.resolve("m.gguf"), "weights");
        assertThat(opened(variant("anyone: true}", "quota: 9}\nname: other")).manifestHash())
                .isEqualTo(campaign.manifestHash());
        Set<String> hashes = new HashSet<>(Set.of(campaign.manifestHash()));
        for (String more : List.of(
                "policy: {min_gain: 2%}",
                "policy: {max_failed: 1}",
                "workload: {requests: 3}",
                "checks: {riders: 0}",
                "build: {command: make}",
                "surface: ls",
                "baseline: {weights: m.gguf, args: m.gguf}")) {
            campaign = opened(variant("submitters", more + "\nsubmitters"));
            assertThat(hashes.add(campaign.manifestHash())).as(more).isTrue();
        }
        assertThat(storage.read(campaign, 0).baseline().command()).endsWith("/weights/m.gguf");

        Files.writeString(folder.resolve("m.gguf"), "other weights");

        assertThat(worked(submit(patch(1))).faults()).isOne();
    }

    @Test
    void eachCampaignsRoundsAskForTheJudgeOfItsOwnManifest() throws Exception {
        String first = submit(patch(1));
        worked(first);
        judgeVersion = 99;
        campaign = opened(variant("size: 2", "size: 1"));
        worked(submit(patch(1)));
        assertThat(judges).containsOnly(99);

        judges.clear();
        after(Duration.ofHours(1), first);
        assertThat(judges).containsOnly(1);
    }

    @Test
    void aReleaseThatLacksACampaignsJudgeDoesNotServeUntilThatCampaignHasSettled() throws Exception {
        judgeVersion = 99;
        campaign = opened(repo.file());
        String id = submit(patch(1));
        new Operator(storage).close(campaign.id());
        assertThatThrownBy(() -> storage.requireJudges(RuleSets.RELEASED))
                .hasMessageContaining(campaign.id() + " needs version 99");
        storage.database()
                .write(tables -> tables.submissions()
                        .append(
                                tables.submissions().get(id),
                                Stage.REJECTED,
                                new Details.Ended(Reason.BANNED, "", null)));
        storage.requireJudges(RuleSets.RELEASED);

        campaign = opened(repo.file());
        installation.close();
        assertThatThrownBy(() -> Installation.open(repo.home(), () -> now))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(campaign.id() + " needs version 99");
    }

    @Test
    void aCarryOverHasADryRunAndKeepsItsProvenance() throws Exception {
        Campaign old = campaign;
        String id = submit(patch(1));
        worked(id);
        Campaign next = opened(variant("size: 2", "size: 3"));
        Function<Boolean, CarryOverViews.Request> request = dry -> new CarryOverViews.Request(
                old.id(), List.of(id), "ops", "a new workload", "https://example.org/why", dry);
        refuses(Refusal.Code.WRONG_STATE, () -> new CarryOver(storage).run(next.id(), request.apply(false)));
        new Operator(storage).close(old.id());
        refuses(Refusal.Code.WRONG_STATE, () -> submit(patch(2)));
        assertThat(new CarryOver(storage)
                        .run(opened(variant("src/tests/**", "src/a.c")).id(), request.apply(true))
                        .items()
                        .getFirst()
                        .note())
                .contains("denied");
        assertThat(new CarryOver(storage).run(next.id(), request.apply(true)).items())
                .containsExactly(new CarryOverViews.Item(id, true, null, null));

        String carried = new CarryOver(storage)
                .run(next.id(), request.apply(false))
                .items()
                .getFirst()
                .submissionId();

        assertThat(worked(carried).stage()).isEqualTo(Stage.BENCH_QUEUED);
        JsonNode first = storage.database()
                .read(tables -> tables.submissions().events(carried))
                .getFirst()
                .detail();
        assertThat(Stream.of(
                                "source",
                                "operator",
                                "reason",
                                "evidence_ref",
                                "source_campaign_id",
                                "source_submission_id")
                        .map(key -> first.path(key).asString()))
                .containsExactly(
                        "operator_carryover", "ops", "a new workload", "https://example.org/why", old.id(), id);
        assertThat(new CarryOver(storage)
                        .run(next.id(), request.apply(false))
                        .items()
                        .getFirst()
                        .carried())
                .isFalse();
    }
}
