package dev.paceproof.evidence.suite;

import java.util.List;

/**
 * A suite with every variable drawn. Evidence keeps it whole, so a later release judges the same tasks.
 *
 * @param name also the name of its gate; each canary has a gate of its own
 */
public record Suite(String name, Kind kind, List<Task> tasks) {
    /** Decides when the tasks are asked, and how a candidate is held to them. */
    public enum Kind {
        /** Repeated in every launch. */
        CANARIES,
        /** The candidate must pass each task that the baseline passes. */
        PROTOCOL,
        /** The candidate must pass about as many as the baseline. */
        QUALITY
    }
}
