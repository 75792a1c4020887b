package dev.paceproof.trial.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.LaunchOrder;
import dev.paceproof.judge.speed.SecondChances;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.testing.planted.PlantedLaunch;
import dev.paceproof.testing.planted.PlantedSide;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Failures that are tried again, in the real loop. */
class FlakesTest {
    @TempDir
    Path home;

    /** Planted launches answer only judge 1's checks. */
    static FakeTrial repeating(Job job, Path home) {
        FakeTrial trial = new FakeTrial(job, home);
        trial.install(new RuleSets(List.of(new RuleSet(
                99,
                new SecondChances(RuleSets.JUDGE_1.stopping()),
                RuleSets.JUDGE_1.timing(),
                RuleSets.JUDGE_1.gates(),
                Set.of(Procedure.REPEATS_AFTER_FAILURES, Procedure.REPEATS_AFTER_DISTURBANCES)))));
        return trial;
    }

    /** The side's launches count from 1, failed ones included. */
    static void inLaunches(PlantedSide side, Consumer<PlantedLaunch> edit, Integer... numbers) {
        AtomicInteger count = new AtomicInteger();
        side.launches(_ -> List.of(numbers).contains(count.incrementAndGet()), edit);
    }

    private static void failRequest(PlantedLaunch launch) {
        launch.fail(Failure.Kind.REQUEST, Phase.LOAD);
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void twoFailedStartsASideAreRepeatedAndNamed(Job job) throws InterruptedException {
        FakeTrial trial = repeating(job, home);
        inLaunches(trial.planted.baseline(), PlantedLaunch::failToStart, 1, 4);
        inLaunches(trial.challenger(), PlantedLaunch::failToStart, 1, 2);

        TrialEvidence evidence = trial.run();

        assertThat(trial.won()).isTrue();
        assertThat(evidence.attempts()).as("only the launch is repeated").allMatch(Attempt::closed);
        assertThat(trial.result().required("launches").asInt())
                .isEqualTo(trial.launches().size());
        assertThat(trial.result().required("warnings").valueStream().map(JsonNode::asString))
                .filteredOn(warning -> warning.contains("failed to start, and was started again"))
                .hasSize(4);
        assertThat(trial.notes)
                .contains("In block 1, the baseline failed to start, and was started again. It did not start.");
    }

    @ParameterizedTest
    @CsvSource({"baseline, invalid", "candidate, incorrect"})
    void theThirdFailedStartIsTheSidesFault(String side, String verdict) throws InterruptedException {
        FakeTrial trial = repeating(Job.COMPARE, home);
        inLaunches(trial.planted.side(side), PlantedLaunch::failToStart, 1, 3, 5);

        trial.run();

        assertThat(trial.verdict()).isEqualTo(verdict);
        assertThat(trial.result()
                        .required("failures")
                        .valueStream()
                        .map(failure -> failure.path("repeated").asBoolean(false)))
                .containsExactly(true, true, false);
    }

    @Test
    void aVariantThatNeverStartsCostsNoOtherItsWin() throws InterruptedException {
        FakeTrial trial = repeating(Job.ABLATE, home);
        trial.planted.side(FakeTrial.SLOW).launches(PlantedLaunch::failToStart);

        TrialEvidence evidence = trial.run();

        assertThat(trial.won()).isTrue();
        assertThat(trial.result().at("/variants/slow/verdict").asString()).isEqualTo("incorrect");
        assertThat(SideFailure.allOf(evidence, FakeTrial.SLOW)).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aBaselinesFailedRequestRepeatsTheBlock(Job job) throws InterruptedException {
        FakeTrial trial = repeating(job, home);
        inLaunches(trial.planted.baseline(), FlakesTest::failRequest, 1, 4);

        TrialEvidence evidence = trial.run();

        assertThat(trial.won()).isTrue();
        assertThat(evidence.attempts()).filteredOn(attempt -> !attempt.closed()).hasSize(2);
        assertThat(trial.result().required("warnings").toString()).contains("the block was repeated");
    }

    @Test
    void aBaselinesThirdFailedRequestVoidsTheTrial() throws InterruptedException {
        FakeTrial trial = repeating(Job.COMPARE, home);
        trial.planted.baseline().launches(FlakesTest::failRequest);

        trial.run();

        assertThat(trial.verdict()).isEqualTo("invalid");
        assertThat(trial.launches())
                .filteredOn(launch -> launch.endsWith("baseline"))
                .hasSize(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH", "REQUEST"})
    void aCandidatesFailureUnderLoadIsNeverRepeated(Failure.Kind kind) throws InterruptedException {
        FakeTrial trial = repeating(Job.COMPARE, home);
        inLaunches(trial.challenger(), launch -> launch.fail(kind, Phase.LOAD), 1);
        inLaunches(trial.planted.baseline(), PlantedLaunch::failToStart, 1);

        trial.run();

        assertThat(trial.verdict()).isEqualTo("incorrect");
    }

    @Test
    void aCandidateIsNotBlamedForPromptsThatTheBaselineFailedToo() throws InterruptedException {
        FakeTrial trial = repeating(Job.COMPARE, home);
        int block = LaunchOrder.of(trial.planted.spec.seed, 0).getFirst().equals(Side.CANDIDATE) ? 1 : 2;
        trial.planted.sides().forEach(side -> inLaunches(side, FlakesTest::failRequest, block));

        trial.run();

        assertThat(trial.verdict()).isEqualTo("invalid");
    }

    @Test
    void aStartThatLostAGpuIsNoFlake() throws InterruptedException {
        FakeTrial trial = repeating(Job.COMPARE, home);
        inLaunches(
                trial.planted.baseline(),
                launch -> {
                    launch.failToStart();
                    launch.gpusAfter = 0;
                },
                1);

        trial.run();

        assertThat(trial.result().required("reason_codes").toString()).contains("gpu_vanished");
    }

    @Test
    void aResumeDoesNotForgetFailedStarts() throws InterruptedException {
        FakeTrial trial = repeating(Job.COMPARE, home);
        inLaunches(trial.challenger(), PlantedLaunch::failToStart, 1, 2, 5);
        trial.killAt(step -> step.side().equals(Side.CANDIDATE) && step.phase() == Phase.LOAD);

        trial.resume();

        assertThat(trial.verdict()).isEqualTo("incorrect");
    }

    @ParameterizedTest
    @CsvSource({"COMPARE, baseline, 4", "COMPARE, candidate, 12", "QUALIFY, candidate, 12", "ABLATE, fast, 12"})
    void onlyTheCandidatesFailedStartsCostPairsEvenBeyondTheBudget(Job job, String side, int pairs)
            throws InterruptedException {
        FakeTrial trial = repeating(job, home);
        trial.planted.spec.maxPairs = 4;
        inLaunches(trial.planted.side(side), PlantedLaunch::failToStart, 2, 4);

        assertThat(trial.run().pairedOrders()).hasSize(pairs);
        assertThat(trial.won()).isTrue();
    }

    /** The baseline's first four launches happen to be slow, and the candidate refuses two launches to be fast in its four. */
    @Test
    void failingToStartDoesNotTurnTheBaselinesBadLuckIntoAWin() throws InterruptedException {
        FakeTrial trial = repeating(Job.COMPARE, home);
        trial.challenger().takes(2);
        trial.planted.spec.maxPairs = 8;
        inLaunches(trial.planted.baseline(), launch -> launch.slowdown *= 2.3, 1, 2, 3, 4, 7);
        inLaunches(trial.challenger(), PlantedLaunch::failToStart, 2, 4);
        inLaunches(trial.challenger(), launch -> launch.slowdown *= 2.3, 8, 9);

        trial.run();

        assertThat(trial.verdict()).isEqualTo("inconclusive");
        assertThat(trial.result().required("warnings").toString()).contains("leaves out 2 launches");
    }

    @Test
    void anOlderJudgeRepeatsNothing() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        inLaunches(trial.challenger(), PlantedLaunch::failToStart, 1);

        trial.run();

        assertThat(trial.verdict()).isEqualTo("incorrect");
    }
}
