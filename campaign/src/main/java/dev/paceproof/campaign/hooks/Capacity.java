package dev.paceproof.campaign.hooks;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.fleet.FleetStatus;
import dev.paceproof.api.fleet.FleetTask;
import dev.paceproof.api.fleet.Role;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.engine.home.StateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts workers for a class of hardware while its work waits, and stops them once it has had none for a while.
 *
 * <p>A class is marked on the disk before its start and unmarked only after its stop, so machines that are being paid for are
 * stopped even after a failed start or a restart of the server.
 */
public final class Capacity {
    private static final Logger LOG = LoggerFactory.getLogger(Capacity.class);
    private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(15);

    /** A free worker takes a task sooner than this. */
    private static final Duration WAIT_BEFORE_START = Duration.ofSeconds(3);

    /** Machines from which no worker has come by then are given back, and asked for again. */
    private static final Duration WAIT_FOR_A_WORKER = Duration.ofMinutes(30);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);

    /** The roles are the kinds of work that call for workers. */
    public record Settings(OperatorCommand start, OperatorCommand stop, Duration idle, List<Role> roles) {}

    /** Of one class that is marked. */
    private record Rented(Instant lastWork, Instant lastWorker, boolean failed) {}

    private final Settings settings;
    private final Path marks;
    private final InstantSource clock;
    private final Map<String, Rented> rented = new HashMap<>();
    private final Map<String, Instant> pausedUntil = new HashMap<>();

    public Capacity(Settings settings, Path marks, InstantSource clock) {
        this.settings = settings;
        this.marks = marks;
        this.clock = clock;
        Stream.of(requireNonNullElse(marks.toFile().list((_, name) -> !name.startsWith(".")), new String[0]))
                .forEach(hardware -> rented.put(hardware, new Rented(clock.instant(), clock.instant(), false)));
    }

    /** Runs until its thread is interrupted. */
    public void watch(Supplier<FleetStatus> fleet) {
        try {
            while (true) {
                try {
                    step(fleet.get());
                } catch (RuntimeException e) {
                    LOG.debug("The fleet's status cannot be read for its capacity.", e);
                }
                Thread.sleep(Duration.ofSeconds(2));
            }
        } catch (InterruptedException _) {
            // The marks tell the next server what is still running.
        }
    }

    void step(FleetStatus status) throws InterruptedException {
        for (String hardware : Stream.concat(
                        rented.keySet().stream(), status.tasks().stream().map(FleetTask::hardware))
                .distinct()
                .toList()) {
            try {
                if (!clock.instant().isBefore(pausedUntil.getOrDefault(hardware, Instant.MIN))) {
                    step(status, hardware);
                }
            } catch (IOException | Unavailable e) {
                LOG.warn(
                        "The capacity of the class {} could not be changed, and will be tried again. {}",
                        hardware,
                        e.getMessage());
                pausedUntil.put(hardware, clock.instant().plus(PAUSE_AFTER_FAILURE));
            }
        }
    }

    private void step(FleetStatus status, String hardware) throws IOException, InterruptedException {
        Instant now = clock.instant();
        List<FleetTask> tasks = status.tasks().stream()
                .filter(task ->
                        task.hardware().equals(hardware) && settings.roles().contains(task.role()))
                .toList();
        Rented known = rented.get(hardware);
        if (known == null) {
            if (tasks.stream()
                    .anyMatch(task -> task.state() == FleetTask.State.QUEUED
                            && !now.isBefore(task.sentAt().plus(WAIT_BEFORE_START)))) {
                StateFiles.replace(marks.resolve(hardware), now + "\n");
                rented.put(hardware, new Rented(now, now, true));
                run(settings.start(), hardware);
                rented.put(hardware, new Rented(clock.instant(), clock.instant(), false));
            }
            return;
        }
        boolean running = tasks.stream().anyMatch(task -> task.state() == FleetTask.State.RUNNING);
        boolean served = running || settings.roles().stream().anyMatch(role -> status.serves(hardware, role));
        Rented state = new Rented(
                tasks.isEmpty() ? known.lastWork() : now,
                served ? now : known.lastWorker(),
                known.failed() && !running);
        rented.put(hardware, state);
        if (state.failed()
                || (tasks.isEmpty() && !now.isBefore(state.lastWork().plus(settings.idle())))
                || now.isAfter(state.lastWorker().plus(WAIT_FOR_A_WORKER))) {
            run(settings.stop(), hardware);
            Files.deleteIfExists(marks.resolve(hardware));
            rented.remove(hardware);
        }
    }

    private static void run(OperatorCommand command, String hardware) throws InterruptedException {
        LOG.info("Running {} for the class {}.", command.flag(), hardware);
        command.run(Map.of("PACEPROOF_CLASS", hardware), COMMAND_TIMEOUT);
    }
}
