package dev.paceproof.trial.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.speed.LaunchOrder;
import dev.paceproof.testing.planted.PlantedLaunch;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose fault a failed launch is. */
class EngineFailureTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aCandidateIsBlamedOnlyOnceTheBaselineHasGotThroughThatBlock(int block) throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.challenger().inBlock(block, PlantedLaunch::crash);

        TrialEvidence evidence = trial.run();

        assertThat(evidence.attempts()).hasSize(block);
        assertThat(evidence.attempts().getLast().launches()).hasSize(2);
        assertThat(trial.verdict()).isEqualTo("incorrect");
        assertThat(trial.notes).contains("The candidate died.");
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aBaselineThatFailsEndsTheJobAtOnceWithNoWinner(Job job) throws InterruptedException {
        FakeTrial trial = new FakeTrial(job, home);
        trial.planted.baseline().launches(PlantedLaunch::failToStart);

        trial.run();

        assertThat(trial.launches().getLast()).isEqualTo("1.1 baseline");
        assertThat(trial.won()).isFalse();
        assertThat(trial.result().toString()).contains("did not start").doesNotContain("\"incorrect\"");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void whenBothSidesFailTheCandidateIsNotBlamed(int block) throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.planted.sides().forEach(side -> side.inBlock(block, PlantedLaunch::crash));

        trial.run();

        assertThat(trial.verdict()).isEqualTo("invalid");
    }

    @ParameterizedTest
    @EnumSource(names = {"ABLATE", "ROUND"})
    void oneVariantsCrashCostsNoOtherItsWin(Job job) throws InterruptedException {
        FakeTrial trial = new FakeTrial(job, home);
        trial.planted.side(FakeTrial.SLOW).launches(PlantedLaunch::crash);

        trial.run();

        assertThat(trial.won()).isTrue();
        assertThat(trial.launches())
                .filteredOn(launch -> launch.endsWith(FakeTrial.SLOW))
                .hasSize(1);
        assertThat(trial.notes).contains("\"slow\" died.");
    }

    @Test
    void aKillAfterACrashDoesNotWipeItOut() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        int block = LaunchOrder.of(trial.planted.spec.seed, 0).getFirst().equals(Side.CANDIDATE) ? 1 : 2;
        trial.challenger().launches(launch -> launch.block == block && launch.attempt == 1, PlantedLaunch::crash);
        trial.killAt(step -> step.plan().block() == block && step.side().equals(Side.BASELINE));

        trial.resume();

        assertThat(trial.verdict()).isEqualTo("incorrect");
    }
}
