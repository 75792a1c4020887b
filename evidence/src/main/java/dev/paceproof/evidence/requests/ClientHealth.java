package dev.paceproof.evidence.requests;

import org.jspecify.annotations.Nullable;

/**
 * How hard the load client itself worked during a phase.
 *
 * @param cpuShare the CPU time of its busiest event loop, as a share of the phase's wall time
 * @param lagMeanMs how late a timer on its event loops fired, which is how late it may also have read bytes
 * @param saturated whether the client, and not the server, may have set the pace
 */
public record ClientHealth(
        @Nullable Double cpuShare,
        @Nullable Double lagMeanMs,
        @Nullable Double lagP99Ms,
        boolean saturated) {
    /** For requests that nothing times. */
    public static final ClientHealth NOT_WATCHED = new ClientHealth(null, null, null, false);
}
