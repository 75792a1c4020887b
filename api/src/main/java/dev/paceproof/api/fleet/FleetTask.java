package dev.paceproof.api.fleet;

import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A build, a round or an operator's job.
 *
 * @param attempt from 1; it grows when a worker is lost
 * @param problem why it failed or was refused, or why its last attempt did not end
 */
public record FleetTask(
        String id,
        String title,
        String hardware,
        Role role,
        State state,
        @Nullable String worker,
        int attempt,
        Instant sentAt,
        @Nullable Beat progress,
        @Nullable String problem) {
    /** Starts the id of an operator's job. */
    public static final String JOB = "job-";

    public enum State {
        QUEUED,
        RUNNING,
        DONE,
        /** The job itself is wrong, as when a program is missing. */
        REFUSED,
        FAILED,
        CANCELLED;

        public boolean ended() {
            return compareTo(DONE) >= 0;
        }
    }

    /**
     * What a worker last said.
     *
     * @param notes the last of the {@code noteCount} lines of this attempt
     */
    public record Beat(String doing, int noteCount, List<String> notes) {}

    FleetTask forAnyone(UnaryOperator<String> workerName) {
        return new FleetTask(
                id,
                id.startsWith(JOB) ? "An operator's job" : title,
                hardware,
                role,
                state,
                worker == null ? null : workerName.apply(worker),
                attempt,
                sentAt,
                null,
                null);
    }
}
