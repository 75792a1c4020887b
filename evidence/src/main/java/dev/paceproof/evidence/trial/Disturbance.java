package dev.paceproof.evidence.trial;

/**
 * Something on the host that could have slowed one side's timed load.
 *
 * @param amount in the cause's unit
 * @param usual the amount that this trial's launches otherwise saw
 * @param unrelated whether it is certain that the side did not cause it
 */
public record Disturbance(String side, Cause cause, double amount, double usual, boolean unrelated) {
    /** Each has its own unit. */
    public enum Cause {
        /** Cores that other processes kept busy. */
        OTHER_PROCESSES,
        /** Cores that a hypervisor took. */
        STEAL_TIME,
        /** Other processes on the GPU. */
        GPU_USERS,
        /** Seconds for which Paceproof itself stood still. */
        PAUSE
    }

    public Disturbance of(String name) {
        return new Disturbance(name, cause, amount, usual, unrelated);
    }
}
