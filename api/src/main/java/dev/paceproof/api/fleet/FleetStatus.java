package dev.paceproof.api.fleet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fleet at one moment. Its tasks are those that are running or queued, oldest first. */
public record FleetStatus(List<Worker> workers, List<Queue> queues, List<FleetTask> tasks) {
    /**
     * One worker process.
     *
     * @param reason why it is set aside
     */
    public record Worker(
            String name,
            String hardware,
            List<Role> roles,
            State state,
            @Nullable String reason,
            Instant lastSeen) {
        public enum State {
            IDLE,
            BUSY,
            SET_ASIDE,
            SILENT
        }

        public boolean serves(String wanted, Role role) {
            return (state == State.IDLE || state == State.BUSY) && hardware.equals(wanted) && roles.contains(role);
        }
    }

    /** Its workers are those that are neither set aside nor silent. */
    public record Queue(String hardware, Role role, int waiting, int running, int workers) {}

    public static FleetStatus of(List<Worker> workers, List<FleetTask> tasks) {
        List<Queue> queues = new ArrayList<>();
        Stream.concat(workers.stream().map(Worker::hardware), tasks.stream().map(FleetTask::hardware))
                .distinct()
                .sorted()
                .forEach(hardware -> {
                    for (Role role : Role.values()) {
                        List<FleetTask> own = tasks.stream()
                                .filter(task -> task.hardware().equals(hardware) && task.role() == role)
                                .toList();
                        int running = (int) own.stream()
                                .filter(task -> task.state() == FleetTask.State.RUNNING)
                                .count();
                        queues.add(new Queue(hardware, role, own.size() - running, running, (int) workers.stream()
                                .filter(worker -> worker.serves(hardware, role))
                                .count()));
                    }
                });
        return new FleetStatus(workers, queues, tasks);
    }

    public boolean serves(String hardware, Role role) {
        return workers.stream().anyMatch(worker -> worker.serves(hardware, role));
    }

    /** Without progress, which tells of a round before its end, reasons, which quote logs, and workers' names, which are often their hosts'. */
    public FleetStatus forAnyone() {
        List<String> names = Stream.concat(
                        workers.stream().map(Worker::name),
                        tasks.stream().flatMap(task -> Stream.ofNullable(task.worker())))
                .distinct()
                .sorted()
                .toList();
        UnaryOperator<String> number = name -> "worker-" + (1 + names.indexOf(name));
        return new FleetStatus(
                workers.stream()
                        .map(each -> new Worker(
                                number.apply(each.name()),
                                each.hardware(),
                                each.roles(),
                                each.state(),
                                null,
                                each.lastSeen()))
                        .toList(),
                queues,
                tasks.stream().map(task -> task.forAnyone(number)).toList());
    }
}
