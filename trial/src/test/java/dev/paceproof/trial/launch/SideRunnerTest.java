package dev.paceproof.trial.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.launch.Launcher;
import dev.paceproof.engine.process.Supervisors;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.testing.planted.PlantedTrial;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An engine that exits is recorded as failed, unless Paceproof may have caused that. */
class SideRunnerTest {
    @TempDir
    Path folder;

    /** It has exited by the time that anyone looks, so nothing connects to its address. */
    private static final class ExitedEngine implements Engine {
        @Override
        public List<URI> metricsUrls() {
            return List.of();
        }

        final Supervisors supervisors = new Supervisors();
        boolean stopped;

        @Override
        public URI url() {
            return URI.create("http://engine.invalid");
        }

        @Override
        public OptionalInt exitStatus() {
            return OptionalInt.of(141);
        }

        @Override
        public void throwIfUnsupervised() {
            supervisors.throwIfFailed();
        }

        @Override
        public Optional<Started> started() {
            return Optional.empty();
        }

        @Override
        public Double unloadMs() {
            return null;
        }

        @Override
        public ResourceLog resources() {
            return null;
        }

        @Override
        public List<ProcessIdentity> processes() {
            return List.of();
        }

        @Override
        public void beginTimed() {}

        @Override
        public void endTimed() {}

        @Override
        public void freezePeaks() {}

        @Override
        public boolean cacheWasEmpty() {
            return false;
        }

        @Override
        public Telemetry stop() {
            stopped = true;
            return new Telemetry(null, null, null, 0, 0);
        }

        @Override
        public String logTail() {
            return "last words";
        }
    }

    private interface Start extends Launcher {
        @Override
        default void prepare(Side side, Consumer<String> notes) {}
    }

    private final ExitedEngine engine = new ExitedEngine();

    private Launch run(Start launcher) throws InterruptedException {
        TrialEvidence start = PlantedTrial.compare().start();
        TrialFiles files = new TrialFiles(RunFolder.create(folder, start.header(), start.spec()));
        return new SideRunner(
                        LaunchContext.of(
                                start.spec(),
                                RuleSets.JUDGE_1,
                                files,
                                new Home(folder),
                                InstantSource.fixed(Instant.EPOCH),
                                null),
                        launcher,
                        new LaunchRequest(
                                start.spec().side(Side.CANDIDATE),
                                start.identity().sides().get(Side.CANDIDATE),
                                BlockPlan.next(start, Purpose.PAIR, List.of(Side.CANDIDATE)),
                                null,
                                (_, _) -> List.of(),
                                Turns.ALONE,
                                _ -> {}))
                .run();
    }

    private Path recordFile() {
        return folder.resolve(TrialFiles.launchPath(1, 1, Side.CANDIDATE) + TrialFiles.LAUNCH);
    }

    @Test
    void anEngineThatExitsIsAtFault() throws InterruptedException {
        assertThat(run((_, _, _, _) -> engine).record().failure().message()).startsWith("exited with status 141");
        assertThat(recordFile()).content(UTF_8).contains("last words");
        assertThat(engine.stopped).isTrue();
    }

    @Test
    void anEngineWhoseOutputCouldNotBeReadIsStoppedAndNotRecorded() {
        engine.supervisors.fail(new OutOfMemoryError("planted"));

        assertThatThrownBy(() -> run((_, _, _, _) -> engine)).hasRootCauseMessage("planted");
        assertThat(recordFile()).doesNotExist();
        assertThat(engine.stopped).isTrue();
    }

    @Test
    void aLaunchThatCouldNotBeSetUpIsNotRecorded() {
        assertThatThrownBy(() -> run((_, _, _, _) -> {
                    throw new IOException("Too many open files");
                }))
                .hasRootCauseMessage("Too many open files");
        assertThat(recordFile()).doesNotExist();
    }
}
