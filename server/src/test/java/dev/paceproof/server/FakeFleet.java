package dev.paceproof.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.campaign.hosts.Fleet;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One worker that is set aside, and one running job. */
final class FakeFleet implements Fleet {
    static final String JOB = "job-0123456789abcdef";

    final List<String> sent = new ArrayList<>();
    volatile RuntimeException fault;

    private static FleetTask task(FleetTask.State state) {
        return new FleetTask(
                JOB,
                "private title " + TestServer.HOSTILE,
                "h100",
                Role.TRIALS,
                state,
                TestServer.HOSTILE,
                1,
                Instant.EPOCH,
                new FleetTask.Beat("private progress " + TestServer.HOSTILE, 0, List.of()),
                null);
    }

    @Override
    public FleetStatus status() {
        if (fault != null) {
            throw fault;
        }
        FleetStatus.Worker worker = new FleetStatus.Worker(
                TestServer.HOSTILE,
                "h100",
                List.of(Role.TRIALS),
                FleetStatus.Worker.State.SET_ASIDE,
                "private reason " + TestServer.HOSTILE,
                Instant.EPOCH);
        return FleetStatus.of(List.of(worker), List.of(task(FleetTask.State.RUNNING)));
    }

    @Override
    public FleetTask send(String hardware, boolean dryRun, Path parcel) throws IOException {
        sent.add(hardware + " " + dryRun + " " + Files.readString(parcel));
        return task(FleetTask.State.QUEUED);
    }

    @Override
    public FleetTask job(String id) {
        return task(FleetTask.State.RUNNING);
    }

    @Override
    public InputStream outcome(String id) {
        return new ByteArrayInputStream(("evidence of " + id).getBytes(UTF_8));
    }

    @Override
    public FleetTask cancel(String id) {
        return task(FleetTask.State.CANCELLED);
    }
}
