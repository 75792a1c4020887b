package dev.paceproof.api.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FleetStatusTest {
    private static FleetStatus.Worker worker(String hardware, Role role, FleetStatus.Worker.State state) {
        return new FleetStatus.Worker("w", hardware, List.of(role), state, null, Instant.EPOCH);
    }

    private static FleetTask trial(FleetTask.State state) {
        return new FleetTask("t", "", "h100", Role.TRIALS, state, null, 1, Instant.EPOCH, null, null);
    }

    @Test
    void aQueueCountsOnlyTheWorkersThatCanTakeItsWork() {
        FleetStatus status = FleetStatus.of(
                List.of(
                        worker("h100", Role.TRIALS, FleetStatus.Worker.State.BUSY),
                        worker("h100", Role.TRIALS, FleetStatus.Worker.State.SILENT),
                        worker("h100", Role.BUILDS, FleetStatus.Worker.State.SET_ASIDE),
                        worker("cpu", Role.BUILDS, FleetStatus.Worker.State.IDLE)),
                List.of(trial(FleetTask.State.RUNNING), trial(FleetTask.State.QUEUED), trial(FleetTask.State.QUEUED)));

        assertThat(status.queues())
                .containsExactly(
                        new FleetStatus.Queue("cpu", Role.BUILDS, 0, 0, 1),
                        new FleetStatus.Queue("cpu", Role.TRIALS, 0, 0, 0),
                        new FleetStatus.Queue("h100", Role.BUILDS, 0, 0, 0),
                        new FleetStatus.Queue("h100", Role.TRIALS, 2, 1, 1));
        assertThat(status.serves("h100", Role.TRIALS)).isTrue();
        assertThat(status.serves("h100", Role.BUILDS)).isFalse();
    }
}
