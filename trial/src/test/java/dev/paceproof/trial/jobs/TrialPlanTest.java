package dev.paceproof.trial.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.testing.planted.PlantedLaunch;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TrialPlanTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aPlanLaunchesNothingAndBoundsTheLaunchesOfItsRun(Job job) throws InterruptedException {
        FakeTrial trial = new FakeTrial(job, home);

        TrialPlan plan = trial.trials.plan(trial.spec(), null, null);

        assertThat(home).isEmptyDirectory();
        assertThat(trial.launches()).isEmpty();
        assertThat(plan.estimatedMs()).isNull();
        assertThat(trial.run().launchCount()).isBetween(plan.fewestLaunches(), plan.mostLaunches());
    }

    @Test
    void aPlanNamesWhoOpensEachPair() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);

        assertThat(trial.trials.plan(trial.spec(), null, null).firstSides())
                .isEqualTo(
                        trial.run().pairedOrders().stream().map(List::getFirst).toList())
                .containsExactlyInAnyOrder(Side.BASELINE, Side.BASELINE, Side.CANDIDATE, Side.CANDIDATE);
    }

    @Test
    void anEarlierRunsPaceRefusesABudgetThatCannotDecide() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        long tookMs = trial.run().ending().elapsedMs();
        trial.planted.spec.maxTimeMs = tookMs;
        assertThat(trial.trials.plan(trial.spec(), null, null).pairMs()).isEqualTo(tookMs / 4);
        trial.machine.launches.clear();
        trial.planted.spec.maxTimeMs = tookMs / 3;

        assertThatThrownBy(trial::run).isInstanceOf(InputException.class).hasMessageContaining("too small to decide");
        assertThat(trial.launches()).isEmpty();
    }

    @Test
    void aSideThatFailedBeforeIsNamedUntilItIsRebuilt() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.challenger().launches(PlantedLaunch::crash);
        trial.run();

        assertThat(trial.trials.plan(trial.spec(), null, null).knownFailures())
                .extracting(TrialPlan.KnownFailure::side)
                .containsExactly(Side.CANDIDATE);

        trial.challenger().build = "fixed";
        assertThat(trial.trials.plan(trial.spec(), null, null).knownFailures()).isEmpty();
    }
}
