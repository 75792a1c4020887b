package dev.paceproof.trial.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.trial.launch.BlockPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

class ResumeTest {
    @TempDir
    Path home;

    private FakeTrial killedInThirdBlock() {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.killAt(step -> step.plan().block() == 3 && step.phase() == Phase.LOAD);
        return trial;
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "CANARY_BEFORE",
                "WARMUP",
                "LOAD",
                "TOP_UP",
                "CANARY_UNDER_LOAD",
                "CANARY_AFTER",
                "SAMPLING_GREEDY",
                "SAMPLING_HOT",
                "SUITES"
            })
    @NullSource
    void aKillInAnyPhaseRepeatsOnlyThatBlockWithFreshPrompts(Phase phase) throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.planted.spec.warmups = 2;
        trial.planted.spec.topUps = 2;
        trial.planted.spec.samplingPrompts = 8;
        trial.planted.spec.addProtocolSuite();
        trial.killAt(step -> step.plan().block() == 2
                && step.side().equals(step.plan().order().getLast())
                && step.phase() == phase);
        assertThat(trial.folder.finished()).isFalse();
        BlockPlan killed = trial.machine.launches.getLast().plan();
        trial.machine.launches.clear();

        trial.resume();

        BlockPlan repeated = trial.machine.launches.getFirst().plan();
        assertThat(List.of(repeated.block(), repeated.attempt())).containsExactly(2, 2);
        assertThat(repeated.order()).isEqualTo(killed.order());
        assertThat(repeated.longChecks()).isTrue();
        assertThat(repeated.seed()).isNotEqualTo(killed.seed());
        assertThat(trial.verdict()).isEqualTo("faster");
        assertThat(trial.result().required("pairs").asInt()).isEqualTo(4);
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void aKillInAnyBlockOfAnyJobLeavesItsPlanAndItsOutcomeAlone(Job job) throws InterruptedException {
        List<List<String>> orders = new FakeTrial(job, home)
                .run().closedBlocks().stream().map(BlockRecord::order).toList();
        for (int block = 1; block <= orders.size(); block++) {
            int killed = block;
            FakeTrial trial = new FakeTrial(job, home.resolve("killed-" + block));
            trial.killAt(step -> step.plan().block() == killed
                    && step.side().equals(step.plan().order().getLast())
                    && step.phase() == null);

            assertThat(trial.resume().closedBlocks())
                    .as("killed in block " + block)
                    .extracting(BlockRecord::order)
                    .isEqualTo(orders);
            assertThat(trial.won()).as("killed in block " + block).isTrue();
        }
    }

    @Test
    void aFinishedRunIsGivenAgainWithNoLaunch() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.run();
        String digest = trial.folder.seals().digest();
        trial.machine.launches.clear();

        assertThat(trial.resume().ending().reason()).isEqualTo(Ending.Reason.JUDGED);
        assertThat(trial.launches()).isEmpty();
        assertThat(trial.folder.seals().digest()).isEqualTo(digest);
    }

    private static void assertRefused(FakeTrial trial, String why, ThrowingCallable resume) {
        String digest = trial.folder.seals().digest();
        trial.machine.launches.clear();

        assertThatThrownBy(resume).isInstanceOf(InputException.class).hasMessageContaining(why);
        assertThat(trial.launches()).isEmpty();
        assertThat(trial.folder.seals().digest()).isEqualTo(digest);
        assertThat(trial.machine.locked).isFalse();
    }

    @Test
    void anotherHostIsRefused() {
        FakeTrial trial = killedInThirdBlock();
        Host was = trial.machine.host;
        trial.machine.host =
                new Host(was.name(), was.os(), was.cpu(), was.cores(), was.memoryBytes(), List.of("another gpu"));

        assertRefused(trial, "the host has changed", trial::resume);
    }

    @Test
    void aRebuiltSideIsRefusedUntilItIsPutBack() throws InterruptedException {
        FakeTrial trial = killedInThirdBlock();
        trial.challenger().build = "rebuilt";

        assertRefused(trial, "the candidate's identity has changed: executable /bin/engine", trial::resume);

        trial.challenger().build = FakeTrial.FAST;
        trial.resume();
        assertThat(trial.won()).isTrue();
    }

    @Test
    void anEditedSpecFileIsRefusedAndADeletedOneIsNot() throws Exception {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.specFile = Files.writeString(home.resolve("spec.yaml"), "name: one");
        trial.killAt(step -> step.plan().block() == 2);
        Files.writeString(trial.specFile, "name: two");

        assertRefused(trial, "spec.yaml has changed", trial::resume);

        Files.delete(trial.specFile);
        trial.resume();
        assertThat(trial.won()).isTrue();
    }

    @Test
    void anotherWorkloadIsRefused() {
        FakeTrial trial = killedInThirdBlock();
        trial.planted.spec.requests++;

        assertRefused(
                trial, "are not the recorded ones", () -> trial.trials.resume(trial.folder, true, _ -> trial.spec()));
    }

    @Test
    void editedEvidenceIsRefused() throws IOException {
        FakeTrial trial = killedInThirdBlock();
        Files.writeString(trial.folder.root().resolve("blocks/001/attempt-1/candidate/load.jsonl"), "");

        assertRefused(trial, "was changed after it was sealed", trial::resume);
    }

    @Test
    void secretsAreAskedForAgainAndReachTheLaunch() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.challenger().env.put("HF_TOKEN", "a-long-secret");
        trial.killAt(step -> step.plan().block() == 2);
        assertThat(trial.folder.root().resolve(RunFolder.SPEC)).content(UTF_8).doesNotContain("a-long-secret");
        trial.machine.launches.clear();

        trial.resume();

        assertThat(trial.machine.launches)
                .filteredOn(launch -> launch.side().name().equals(Side.CANDIDATE))
                .isNotEmpty()
                .allMatch(launch -> launch.side().env().get("HF_TOKEN").equals("a-long-secret"));
    }
}
