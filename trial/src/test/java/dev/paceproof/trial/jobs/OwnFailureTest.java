package dev.paceproof.trial.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.testing.planted.PlantedTrial;
import dev.paceproof.trial.check.ServerCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure of Paceproof's own is no ending, and nobody's fault. */
class OwnFailureTest {
    @TempDir
    Path home;

    private static void assertUnfinished(FakeTrial trial) {
        assertThat(trial.folder.finished()).isFalse();
        assertThat(new TrialFiles(trial.folder).read().ending()).isNull();
        assertThat(trial.machine.locked).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"COMPARE", "ABLATE", "QUALIFY", "ROUND"})
    void everyJobIsLeftUnfinishedAndResumesToItsVerdict(Job job) throws InterruptedException {
        for (Runnable failure : List.<Runnable>of(
                () -> {
                    throw new OutOfMemoryError("planted");
                },
                () -> {
                    throw new UncheckedIOException("planted", new IOException("No space left on device"));
                })) {
            FakeTrial trial = new FakeTrial(job, home);
            trial.machine.hook = step -> {
                if (step.plan().block() == 3 && step.phase() == Phase.CANARY_AFTER) {
                    failure.run();
                }
            };

            assertThatThrownBy(trial::run).hasMessage("planted");
            assertUnfinished(trial);

            assertThat(trial.resume().attempts())
                    .flatMap(Attempt::launches)
                    .allMatch(launch -> launch.record().failure() == null);
            assertThat(trial.won()).isTrue();
        }
    }

    /** A folder in a draft's place makes that one write fail. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "blocks/002/attempt-1/candidate/launch.json.part",
                "blocks/002/attempt-1/candidate/load.jsonl",
                "blocks/002/attempt-1/block.json.part",
                "hashes.jsonl.part",
                "ending.json.part",
                "result.json.part"
            })
    void eachFailedWriteCanBeResumed(String name) throws Exception {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.machine.hook = step -> {
            if (step.plan().block() == 2) {
                trial.folder.prepare(name + "/inner/file");
            }
        };

        assertThatThrownBy(trial::run).hasRootCauseInstanceOf(IOException.class);
        assertThat(trial.folder.finished()).isFalse();

        StateFiles.deleteTree(trial.folder.root().resolve(name));
        trial.resume();
        assertThat(trial.won()).isTrue();
        assertThat(trial.result().required("pairs").asInt()).isEqualTo(4);
    }

    @Test
    void halfWrittenFilesAreNotSealed() throws Exception {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.killAt(
                step -> step.plan().block() == 2 && step.side().equals(Side.CANDIDATE) && step.phase() == Phase.LOAD);
        Path launch = trial.folder.root().resolve("blocks/002/attempt-1/candidate");
        Files.writeString(launch.resolve("launch.json.part"), "{\"side\":");
        Files.writeString(launch.resolve("load.jsonl"), "{\"index\":0}\n{\"ind");

        trial.resume();

        assertThat(trial.won()).isTrue();
        assertThat(launch.resolve("launch.json.part")).doesNotExist();
        assertThat(launch.resolve("load.jsonl")).content(UTF_8).isEqualTo("{\"index\":0}\n");
    }

    @Test
    void anEndingThatTheFirstReleaseSealedKeepsItsVerdict() throws InterruptedException {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.killAt(step -> step.plan().block() == 3);
        trial.folder.write(
                "ending.json",
                Json.MAPPER.readTree("{\"reason\": \"own_failure\", \"message\": \"disk full\", \"elapsed_ms\": 9}"));
        trial.folder.seals().add("ending.json");

        trial.resume();

        assertThat(trial.verdict()).isEqualTo("invalid");
        assertThat(trial.result().required("reasons").toString()).contains("Paceproof itself failed: disk full");
    }

    @Test
    void aRunThatFailedBeforeItsIdentityWasSealedSaysToStartAgain() {
        FakeTrial trial = new FakeTrial(Job.COMPARE, home);
        trial.folder =
                RunFolder.create(home.resolve("run"), trial.planted.start().header(), trial.spec());

        assertThatThrownBy(trial::resume)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("stopped before it began");
    }

    @Test
    void aCheckIsLeftWithNoResult() {
        PlantedTrial planted = PlantedTrial.check();
        FakeMachine machine = new FakeMachine(planted);
        machine.hook = _ -> {
            throw new OutOfMemoryError("planted");
        };
        TrialSpec spec = planted.start().spec();

        assertThatThrownBy(() -> new ServerCheck(machine, new Home(home), InstantSource.fixed(Instant.EPOCH), _ -> {})
                        .run(spec.withSides(List.of(spec.side(Side.CANDIDATE))), null, home.resolve("run"), "test"))
                .hasMessage("planted");
        assertThat(RunFolder.open(home.resolve("run")).finished()).isFalse();
    }
}
