package dev.paceproof.trial.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Seals;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedSide;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Finished runs that go on: first looks, undecided ones and invalid ones. */
class ContinuationTest {
    private static final int FIRST_THAT_THE_CANDIDATE_OPENS = 2;

    @TempDir
    Path home;

    private FakeTrial trial(Job job) {
        FakeTrial trial = new FakeTrial(job, home);
        trial.install(RuleSets.RELEASED);
        return trial;
    }

    private static BudgetChange pairs(int pairs) {
        return new BudgetChange(pairs, null, null);
    }

    /** A gain that four pairs cannot show, under every rule, and a dozen can. */
    private static void scatter(FakeTrial trial) {
        trial.planted.spec.maxPairs = 4;
        trial.challenger()
                .launches(
                        launch -> launch.purpose == Purpose.PAIR,
                        launch -> launch.slowdown *= 1.8 * new double[] {0.9, 1.08, 0.96, 1.04}[launch.block % 4]);
    }

    private static String outcome(FakeTrial trial) {
        return trial.result()
                .path("verdict")
                .asString(trial.result().path("outcome").asString(""));
    }

    private static void assertRefused(FakeTrial trial, BudgetChange change, String why) {
        String digest = trial.folder.seals().digest();
        assertThatThrownBy(() -> trial.resume(change))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(why);
        assertThat(trial.folder.seals().digest()).isEqualTo(digest);
    }

    private static void assertStays(FakeTrial trial, BudgetChange change, String note) throws InterruptedException {
        String digest = trial.folder.seals().digest();
        // The fake machine fails a test that asks for the lock while it is held.
        trial.machine.locked = true;
        trial.resume(change);
        trial.machine.locked = false;
        assertThat(trial.notes.getLast())
                .startsWith("This run had already finished.")
                .contains(note);
        assertThat(trial.folder.seals().digest()).isEqualTo(digest);
    }

    @Test
    void aFirstLookRunsEveryCheckAndCountsTowardsTheProof() throws InterruptedException {
        FakeTrial trial = trial(Job.COMPARE);
        trial.planted.spec.quick = true;
        trial.planted.spec.samplingPrompts = 8;
        trial.challenger().timedAnswers(answer -> answer.partAfter(18));
        trial.run();
        assertThat(trial.launches()).containsExactly("1.1 baseline", "1.1 candidate", "2.1 baseline");
        assertThat(trial.verdict()).isEqualTo("screened");
        assertThat(trial.result().at("/reason_codes/0").asString()).isEqualTo("first_look");
        assertThat(trial.result().at("/gates/sampling/status").asString()).isEqualTo("passed");
        assertThat(trial.result().required("resume_command").asString())
                .isEqualTo("paceproof resume " + trial.folder.root());
        assertThat(trial.problems()).isEmpty();

        trial.resume(BudgetChange.NONE);

        assertThat(trial.verdict()).isEqualTo("faster");
        assertThat(trial.result().at("/pair_results/0/block").asInt()).isEqualTo(1);
        assertThat(trial.result().required("launches").asInt())
                .isEqualTo(trial.launches().size());
        assertThat(trial.machine.launches)
                .filteredOn(launch -> launch.plan().longChecks())
                .hasSize(2);
        assertThat(trial.result().at("/warnings/0").asString())
                .contains("screened after 3 launches", "from a first look");
        assertThat(trial.result().has("resume_command")).isFalse();
        assertThat(trial.problems()).isEmpty();
    }

    @Test
    void aFirstLookCatchesDamageThatOnlyScoringShows() throws InterruptedException {
        FakeTrial trial = trial(Job.COMPARE);
        trial.planted.spec.quick = true;
        trial.challenger().timedAnswers(answer -> answer.partAfter(5).withMargins(0, 0, 0, 0, 0, 9, 9, 9));
        trial.run();
        assertThat(trial.verdict()).isEqualTo("incorrect");
        assertThat(trial.launches()).hasSize(3);
        assertStays(trial, pairs(20), "It is decided");
    }

    @ParameterizedTest
    @CsvSource({"COMPARE, 1", "COMPARE, 2", "COMPARE, 3", "ABLATE, 1", "ABLATE, 3", "QUALIFY, 1", "QUALIFY, 3"})
    void anUndecidedRunGoesOnUnderItsOwnJudgeAndOnlyGrows(Job job, int version) throws Exception {
        FakeTrial trial = new FakeTrial(job, home);
        trial.install(new RuleSets(RuleSets.RELEASED.all().subList(0, version)));
        scatter(trial);
        trial.run();
        assertThat(outcome(trial)).isIn("inconclusive", "no_winner");
        assertThat(trial.problems()).isEmpty();
        assertThat(trial.result().has("resume_command")).isEqualTo(version >= 3);
        JsonNode first = trial.result();
        String seals = Files.readString(trial.folder.root().resolve(Seals.FILE));
        String digest = trial.folder.seals().digest();
        trial.install(RuleSets.RELEASED);
        assertStays(trial, BudgetChange.NONE, "paceproof resume " + trial.folder.root() + " --max-pairs ");
        assertRefused(trial, pairs(4), "Raise --max-pairs");

        trial.resume(pairs(40));

        assertThat(trial.won()).isTrue();
        assertThat(trial.result().required("judge_version").asInt()).isEqualTo(version);
        assertThat(trial.launches()).doesNotHaveDuplicates().allMatch(launch -> launch.contains(".1 "));
        assertThat(trial.result().at("/continuations/0/before/max_pairs").asInt())
                .isEqualTo(4);
        assertThat(trial.result().at("/warnings/0").asString()).contains("up to 40 pairs in place of 4");
        assertThat(trial.folder.root().resolve(Seals.FILE)).content(UTF_8).startsWith(seals);
        assertThat(trial.folder.read("continuations/001/result.json", JsonNode.class))
                .isEqualTo(first);
        assertThat(trial.folder.seals().wasDigest(digest)).isTrue();
        assertThat(trial.problems()).isEmpty();
    }

    @Test
    void theEarlierResultStaysSealedThroughFurtherContinuationsAndAKill() throws Exception {
        FakeTrial trial = trial(Job.COMPARE);
        scatter(trial);
        trial.planted.spec.quick = true;
        trial.run();
        trial.resume(BudgetChange.NONE);
        assertThat(trial.verdict()).isEqualTo("inconclusive");
        trial.machine.hook = _ -> {
            throw new InterruptedException();
        };
        assertThatThrownBy(() -> trial.trials.resume(trial.folder, pairs(40), false, _ -> trial.spec()))
                .isInstanceOf(InterruptedException.class);
        assertThat(trial.folder.finished()).isFalse();
        assertThat(trial.folder.has(RunFolder.RESULT)).isFalse();

        trial.resume(pairs(40));

        assertThat(trial.won()).isTrue();
        assertThat(trial.result().required("continuations")).hasSize(2);
        assertThat(trial.problems()).isEmpty();
        Files.writeString(trial.folder.root().resolve("continuations/001/result.json"), "{}");
        assertThat(trial.problems()).containsExactly("continuations/001/result.json was changed after it was sealed.");
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY"})
    void theAdviceOfARunThatRanOutOfTimeIsEnough(Job job) throws InterruptedException {
        FakeTrial trial = trial(job);
        trial.planted.spec.maxTimeMs = 12_000L;
        trial.run();
        assertThat(trial.result().required("reason_codes").toString()).contains("time_budget_ended");
        long spentMs = trial.result().at("/time/total_ms").asLong();
        assertRefused(trial, new BudgetChange(null, spentMs, null), "Raise --max-time");
        String command = trial.result().required("resume_command").asString();
        assertThat(command).matches(".* --max-time \\d+m");

        trial.resume(new BudgetChange(100, 60_000 * Long.parseLong(command.replaceAll(".* (\\d+)m", "$1")), null));

        assertThat(trial.won()).isTrue();
        assertThat(trial.result().at("/time/total_ms").asLong()).isEqualTo(trial.machine.clock.nanoTime() / 1_000_000);
        assertThat(trial.problems()).isEmpty();
    }

    @Test
    void aScreenGetsItsFinalsWithoutBeingRepeated() throws InterruptedException {
        FakeTrial trial = trial(Job.ABLATE);
        trial.planted.spec.finalists = 0;
        trial.run();
        assertStays(trial, BudgetChange.NONE, "--finalists 2");
        trial.machine.launches.clear();

        trial.resume(new BudgetChange(null, null, 1));

        assertThat(trial.won()).isTrue();
        assertThat(trial.machine.launches).noneMatch(launch -> launch.plan().purpose() == Purpose.SCREEN);
        assertThat(trial.problems()).isEmpty();
    }

    @Test
    void finalistsAreNotChangedOnceTheyHavePairs() throws InterruptedException {
        FakeTrial trial = trial(Job.ABLATE);
        scatter(trial);
        trial.run();
        assertRefused(trial, new BudgetChange(40, null, 2), "--finalists is for an ablation that began with --screen");
    }

    enum Trouble {
        BASELINE_DOES_NOT_START,
        BASELINE_DIES,
        NEITHER_STARTS,
        SATURATED,
        GPU_UNDER_BASELINE,
        GPU_UNDER_CANDIDATE
    }

    /** The trouble lasts from the first pair after the given block, until the flag is cleared. */
    private static AtomicBoolean plant(FakeTrial trial, Trouble trouble, int afterBlock) {
        AtomicBoolean lasts = new AtomicBoolean(true);
        Predicate<PlantedLaunch> now =
                launch -> lasts.get() && launch.block > afterBlock && launch.purpose == Purpose.PAIR;
        PlantedSide baseline = trial.planted.baseline();
        switch (trouble) {
            case BASELINE_DOES_NOT_START -> baseline.launches(now, PlantedLaunch::failToStart);
            case BASELINE_DIES -> baseline.launches(now, PlantedLaunch::crash);
            case NEITHER_STARTS ->
                trial.planted.sides().forEach(side -> side.launches(now, PlantedLaunch::failToStart));
            case SATURATED -> trial.challenger().launches(now, launch -> launch.saturated = true);
            case GPU_UNDER_BASELINE -> baseline.launches(now, launch -> launch.gpusAfter = 0);
            case GPU_UNDER_CANDIDATE ->
                trial.challenger().launches(now, launch -> {
                    launch.gpusAfter = 0;
                    lasts.set(false);
                });
        }
        return lasts;
    }

    static Stream<Arguments> troubles() {
        return Stream.concat(
                Stream.of(Job.COMPARE, Job.ABLATE, Job.QUALIFY)
                        .flatMap(job -> Stream.of(Trouble.values()).map(trouble -> Arguments.of(job, trouble, 3))),
                Stream.of(
                        Arguments.of(Job.COMPARE, Trouble.NEITHER_STARTS, 1),
                        Arguments.of(Job.COMPARE, Trouble.SATURATED, 2)));
    }

    @ParameterizedTest
    @MethodSource("troubles")
    void anInvalidRunGoesOnOnceItsCauseIsFixed(Job job, Trouble trouble, int version) throws InterruptedException {
        FakeTrial trial = new FakeTrial(job, home);
        trial.install(new RuleSets(RuleSets.RELEASED.all().subList(0, version)));
        trial.planted.spec.samplingPrompts = 8;
        trial.challenger().timedAnswers(answer -> answer.partAfter(18));
        AtomicBoolean lasts = plant(trial, trouble, 1);
        trial.run();
        assertThat(outcome(trial)).isEqualTo("invalid");
        lasts.set(false);

        trial.resume(BudgetChange.NONE);

        assertThat(trial.won())
                .as(trial.result().required("summary").asString())
                .isTrue();
        assertThat(trial.launches())
                .filteredOn(launch -> launch.startsWith("1."))
                .allMatch(launch -> launch.startsWith("1.1"));
        assertThat(trial.result().required("launches").asInt())
                .isEqualTo(trial.launches().size());
        assertThat(trial.result().at("/continuations/0/set_aside")).isNotEmpty();
        assertThat(trial.result().required("warnings").toString()).contains("was invalid after", "was set aside");
        assertThat(trial.problems()).isEmpty();
    }

    @Test
    void aCauseThatIsNotFixedLeavesTheRunInvalid() throws InterruptedException {
        FakeTrial trial = trial(Job.COMPARE);
        AtomicBoolean lasts = plant(trial, Trouble.BASELINE_DOES_NOT_START, 0);
        trial.run();
        trial.resume(BudgetChange.NONE);
        assertThat(trial.verdict()).isEqualTo("invalid");
        lasts.set(false);
        trial.resume(BudgetChange.NONE);
        assertThat(trial.won()).isTrue();
        assertThat(trial.result().required("continuations")).hasSize(2);
    }

    @Test
    void aQualificationWhoseFilesChangedGoesOnOnceTheyAreBack() throws InterruptedException {
        FakeTrial trial = trial(Job.QUALIFY);
        trial.challenger().launches(launch -> launch.block == 2 && launch.attempt == 1, launch -> launch.files.clear());
        trial.run();
        assertThat(trial.result().required("reason_codes").toString()).contains("files_changed");
        trial.resume(BudgetChange.NONE);
        assertThat(trial.won()).isTrue();
    }

    @Test
    void aCandidatesCrashOutlivesTheBaselinesFailureBesideIt() throws InterruptedException {
        FakeTrial trial = trial(Job.COMPARE);
        int block = FIRST_THAT_THE_CANDIDATE_OPENS;
        AtomicBoolean lasts = plant(trial, Trouble.BASELINE_DOES_NOT_START, block - 1);
        trial.challenger().launches(launch -> launch.block == block && launch.attempt == 1, PlantedLaunch::crash);
        trial.run();
        assertThat(trial.verdict()).isEqualTo("invalid");
        lasts.set(false);
        trial.resume(BudgetChange.NONE);
        assertThat(trial.verdict()).isEqualTo("incorrect");
    }

    @Test
    void wrongAnswersInASpoiltBlockAreNeverSetAside() throws InterruptedException {
        FakeTrial trial = trial(Job.COMPARE);
        plant(trial, Trouble.SATURATED, 0);
        trial.challenger().timedAnswers(answer -> answer.say());
        trial.run();
        assertThat(trial.verdict()).isEqualTo("invalid");
        assertStays(trial, BudgetChange.NONE, "that is never set aside");
        assertRefused(trial, pairs(40), "output of \"candidate\"");
    }

    @Test
    void aRepeatedBlockIsNotJudgedByTheScoresOfItsFirstAttempt() throws InterruptedException {
        FakeTrial trial = trial(Job.COMPARE);
        int block = FIRST_THAT_THE_CANDIDATE_OPENS;
        AtomicBoolean lasts = plant(trial, Trouble.SATURATED, block - 1);
        trial.challenger().timedAnswers(answer -> {
            answer.partAfter(5);
            if (answer.block == block && !lasts.get()) {
                answer.withMargins(0, 0, 0, 0, 0, 9, 9, 9);
            }
        });
        trial.run();
        lasts.set(false);
        trial.resume(BudgetChange.NONE);
        assertThat(trial.verdict()).isEqualTo("incorrect");
    }

    @Test
    void aVoidRoundIsNeverReopened() throws InterruptedException {
        FakeTrial trial = trial(Job.ROUND);
        plant(trial, Trouble.BASELINE_DOES_NOT_START, 0);
        trial.run();
        assertThat(outcome(trial)).isEqualTo("void");
        assertStays(trial, BudgetChange.NONE, "never reopened");
        assertRefused(trial, pairs(40), "never reopened");
    }

    @Test
    void aFileAddedToAFinishedRunsBlocksIsNotSealedIntoIt() throws Exception {
        FakeTrial trial = trial(Job.COMPARE);
        trial.planted.spec.quick = true;
        trial.run();
        Files.writeString(trial.folder.prepare("blocks/009/attempt-1/block.json"), "{}");
        assertRefused(trial, BudgetChange.NONE, "A file was added");
    }
}
