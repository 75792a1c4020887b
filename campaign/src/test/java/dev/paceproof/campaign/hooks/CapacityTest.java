package dev.paceproof.campaign.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.engine.home.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapacityTest {
    @TempDir
    Path folder;

    private Instant now = Instant.EPOCH;

    private Capacity capacity() {
        Function<String, OperatorCommand> command = word -> new OperatorCommand(
                "--" + word,
                "cd " + folder + "; echo " + word + " $PACEPROOF_CLASS >>log; test ! -e " + word + "-fails",
                new Home(folder));
        return new Capacity(
                new Capacity.Settings(
                        command.apply("start"), command.apply("stop"), Duration.ofMinutes(5), List.of(Role.TRIALS)),
                folder.resolve("marks"),
                () -> now);
    }

    private List<String> after(Capacity capacity, int minutes, Role role, FleetTask.State... tasks)
            throws IOException, InterruptedException {
        now = now.plusSeconds(60L * minutes);
        Files.writeString(folder.resolve("log"), "");
        capacity.step(FleetStatus.of(
                List.of(),
                Stream.of(tasks)
                        .map(state ->
                                new FleetTask("round", "", "h100", role, state, null, 1, Instant.EPOCH, null, null))
                        .toList()));
        return Files.readAllLines(folder.resolve("log"));
    }

    @Test
    void workersAreStartedOnceAndStoppedOnlyWhenIdleEvenAfterARestart() throws Exception {
        Capacity capacity = capacity();
        assertThat(after(capacity, 1, Role.BUILDS, FleetTask.State.QUEUED)).isEmpty();
        assertThat(after(capacity, 1, Role.TRIALS, FleetTask.State.QUEUED)).containsExactly("start h100");
        assertThat(after(capacity, 10, Role.TRIALS, FleetTask.State.QUEUED)).isEmpty();
        assertThat(after(capacity, 90, Role.TRIALS, FleetTask.State.RUNNING)).isEmpty();
        Capacity restarted = capacity();
        assertThat(after(restarted, 4, Role.TRIALS)).isEmpty();
        assertThat(after(restarted, 1, Role.TRIALS)).containsExactly("stop h100");
        assertThat(after(capacity(), 9, Role.TRIALS)).isEmpty();
    }

    @Test
    void whatMayHaveBeenRentedIsGivenBackUntilThatSucceeds() throws Exception {
        Capacity capacity = capacity();
        Files.createFile(folder.resolve("start-fails"));
        Path stopFails = Files.createFile(folder.resolve("stop-fails"));
        assertThat(after(capacity, 1, Role.TRIALS, FleetTask.State.QUEUED)).containsExactly("start h100");
        assertThat(after(capacity, 0, Role.TRIALS, FleetTask.State.QUEUED)).isEmpty();
        assertThat(after(capacity, 1, Role.TRIALS, FleetTask.State.QUEUED)).containsExactly("stop h100");
        Files.delete(stopFails);
        assertThat(after(capacity, 1, Role.TRIALS, FleetTask.State.QUEUED)).containsExactly("stop h100");
        Files.delete(folder.resolve("start-fails"));
        assertThat(after(capacity, 1, Role.TRIALS, FleetTask.State.QUEUED)).containsExactly("start h100");
        assertThat(after(capacity, 31, Role.TRIALS, FleetTask.State.QUEUED))
                .as("no worker came")
                .containsExactly("stop h100");
    }
}
