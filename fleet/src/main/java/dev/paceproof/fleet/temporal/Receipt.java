package dev.paceproof.fleet.temporal;

import dev.paceproof.api.fleet.FleetTask;
import org.jspecify.annotations.Nullable;

/**
 * A worker's answer to an order.
 *
 * @param parcel a blob in the exchange; null when nothing was run
 * @param problem why it was refused
 */
public record Receipt(
        Status status,
        String worker,
        @Nullable String parcel,
        @Nullable String problem,
        FleetTask.Beat progress) {
    public enum Status {
        DONE,
        /** The job itself is wrong. */
        REFUSED,
        /** The worker has other work, or is set aside. */
        DECLINED,
        /** The trial could not be trusted, and the host then failed its control run. */
        HOST_FAILED
    }
}
