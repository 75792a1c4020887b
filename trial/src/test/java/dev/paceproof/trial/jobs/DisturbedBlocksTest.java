package dev.paceproof.trial.jobs;

import static dev.paceproof.trial.jobs.FlakesTest.inLaunches;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.identity.HostLoad;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.testing.planted.PlantedLaunch;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Blocks that the host disturbed, in the real loop. */
class DisturbedBlocksTest {
    private static final HostLoad QUIET = host(0, 0.02, 0, 0, 0);
    private static final HostLoad NEIGHBOUR = host(0, 1.5, 1.5, 0, 0);
    private static final HostLoad PAUSED = host(60_000, 0.02, 0, 0, 0);

    @TempDir
    Path home;

    private static HostLoad host(long pausedMs, double cores, double unrelatedCores, double stolenCores, int gpuUsers) {
        return new HostLoad(
                5000 + pausedMs,
                pausedMs,
                new HostLoad.Work(cores, gpuUsers),
                new HostLoad.Work(unrelatedCores, 0),
                stolenCores,
                false);
    }

    private FakeTrial on(HostLoad usual, Job job) {
        FakeTrial trial = FlakesTest.repeating(job, home);
        trial.planted.sides().forEach(side -> side.launches(launch -> launch.host = usual));
        return trial;
    }

    private static Consumer<PlantedLaunch> slowedBy(HostLoad host) {
        return launch -> {
            launch.host = host;
            launch.slowdown *= 100;
            launch.saturated = true;
        };
    }

    private static List<Integer> setAside(TrialEvidence evidence) {
        return evidence.attempts().stream()
                .filter(Attempt::setAside)
                .map(Attempt::block)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aDisturbedLaunchOfEitherSideCostsOneBlock(Job job) throws InterruptedException {
        int calmBlocks =
                FlakesTest.repeating(job, home.resolve("calm")).run().attempts().size();
        FakeTrial trial = on(QUIET, job);
        // In an ablation and a round, these are both ends of the screen, and the challenger's screen.
        inLaunches(trial.planted.baseline(), slowedBy(PAUSED), 1, 3);
        inLaunches(trial.challenger(), slowedBy(NEIGHBOUR), job == Job.ABLATE || job == Job.ROUND ? 1 : 2);

        TrialEvidence evidence = trial.run();

        assertThat(trial.won()).isTrue();
        assertThat(evidence.attempts()).hasSize(calmBlocks + 3);
        assertThat(trial.result().required("disturbed_blocks")).hasSize(3);
        assertThat(trial.result().required("warnings").toString())
                .contains("Block 1 was disturbed", "Paceproof itself was paused", "other processes took 1.5")
                .doesNotContain("two speeds", "differ by");
        assertThat(trial.machine.launches)
                .filteredOn(launch -> launch.plan().longChecks())
                .extracting(launch -> launch.side().name())
                .doesNotHaveDuplicates();
    }

    static Stream<Arguments> causes() {
        return Stream.of(
                Arguments.of(NEIGHBOUR, "other_processes", 4),
                Arguments.of(host(0, 1.5, 1.4, 1.4, 0), "steal_time", 4),
                Arguments.of(host(0, 1.5, 0, 0, 0), "other_processes", 8),
                Arguments.of(host(0, 0.02, 0, 0, 1), "gpu_users", 8),
                Arguments.of(PAUSED, "pause", 8));
    }

    @ParameterizedTest
    @MethodSource("causes")
    void aDisturbanceThatTheCandidateCouldHaveCausedCostsItPairs(HostLoad host, String cause, int pairs)
            throws InterruptedException {
        FakeTrial trial = on(QUIET, Job.COMPARE);
        inLaunches(trial.challenger(), slowedBy(host), 1);

        TrialEvidence evidence = trial.run();

        assertThat(trial.result().at("/disturbed_blocks/0/disturbances/0/cause").asString())
                .isEqualTo(cause);
        assertThat(trial.result().required("pairs").asInt()).isEqualTo(pairs);
        assertThat(trial.result().required("score").asDouble()).isBetween(0.49, 0.51);
        assertThat(evidence.pairedOrders().get(1))
                .isEqualTo(evidence.pairedOrders().getFirst().reversed());
    }

    @Test
    void aSlowLaunchOnAQuietHostIsKept() throws InterruptedException {
        FakeTrial trial = on(QUIET, Job.COMPARE);
        inLaunches(trial.challenger(), launch -> launch.slowdown *= 100, 2);

        assertThat(setAside(trial.run())).isEmpty();
        assertThat(trial.result().has("disturbed_blocks")).isFalse();
    }

    @Test
    void aSteadilyBusyHostCostsNoRepeat() throws InterruptedException {
        FakeTrial trial = on(QUIET, Job.COMPARE);
        trial.planted
                .sides()
                .forEach(side -> side.launches(
                        launch -> launch.host = host(0, 1.2 + 0.7 * launch.random.nextDouble(), 0, 0, 2)));

        assertThat(setAside(trial.run())).isEmpty();
    }

    @Test
    void aServersOwnWorkIsHeldOnlyAgainstItself() throws InterruptedException {
        FakeTrial trial = on(QUIET, Job.COMPARE);
        trial.challenger()
                .launches(launch -> launch.host = new HostLoad(
                        5000, 0, new HostLoad.Work(launch.block == 3 ? 7.0 : 2.0, null), QUIET.unrelated(), 0.0, true));

        assertThat(setAside(trial.run())).containsExactly(3);
    }

    @ParameterizedTest
    @CsvSource({", 2", "0, 0", "1, 1"})
    void repeatsAreBoundedAndTheRestIsNamed(Integer maxRepeats, int repeats) throws InterruptedException {
        FakeTrial trial = on(QUIET, Job.COMPARE);
        trial.planted.spec.maxRepeats = maxRepeats;
        trial.planted.baseline().launches(launch -> launch.host = PAUSED);

        assertThat(setAside(trial.run())).hasSize(repeats);
        assertThat(trial.result().required("disturbed_blocks")).hasSize(repeats + 4);
        assertThat(trial.result().required("warnings").toString()).contains("disturbed and not repeated");
    }

    @Test
    void aDisturbanceErasesNoWrongAnswer() throws InterruptedException {
        FakeTrial trial = on(QUIET, Job.COMPARE);
        trial.challenger().inBlock(1, slowedBy(PAUSED));
        trial.challenger()
                .answers(answer -> answer.block == 1 && answer.phase == Phase.LOAD, answer -> answer.loopAfter(0));

        assertThat(setAside(trial.run())).containsExactly(1);
        assertThat(trial.verdict()).isEqualTo("incorrect");
    }

    @Test
    void aDisturbanceErasesNoCrash() throws InterruptedException {
        FakeTrial trial = on(QUIET, Job.COMPARE);
        trial.challenger()
                .inBlock(1, slowedBy(PAUSED).andThen(launch -> launch.fail(Failure.Kind.CRASH, Phase.CANARY_AFTER)));

        trial.run();

        assertThat(trial.verdict()).isEqualTo("incorrect");
    }

    @Test
    void aDisturbanceErasesNoPeakOfMemory() throws InterruptedException {
        FakeTrial trial = on(QUIET, Job.COMPARE);
        trial.planted.spec.memoryBytes = 2000L;
        trial.challenger().inBlock(1, slowedBy(NEIGHBOUR).andThen(launch -> launch.memoryBytes = 3000L));

        assertThat(setAside(trial.run())).containsExactly(1);
        assertThat(trial.verdict()).isEqualTo("over_budget");
    }
}
