package dev.paceproof.load.run;

/**
 * Whether the client set a phase's pace. Lag alone does not show that: when an engine takes every core, the client
 * wakes late though it has little to do, and equally so for both sides.
 *
 * @param loopShare the busiest loop's CPU time, over the phase's
 * @param machineShare the CPU time of all the client's threads, over that of all the cores it may use
 * @param processShare the same for the whole process, with its compiler and collector
 * @param lagMs how late a timer on the latest loop fired, on average
 * @param heldMs how long a due request waited for the plan or the sink, on average
 */
record Strain(
        double phaseMs,
        double loopShare,
        double machineShare, double processShare,
        double lagMs,
        double heldMs,
        double meanFirstChunkMs,
        double meanEndToEndMs) {

    /** In a shorter phase, one pause for garbage or for loading a class would decide. */
    private static final double SHORTEST_MS = 500;

    private static final double PEGGED_LOOP = 0.8;
    private static final double PEGGED_PROCESS = 0.85;
    /** Below this, what keeps the process busy is something other than its client. */
    private static final double OWN_PART = 0.35;
    /** A loop with no idle time at all has a queue, however punctual its timer. */
    private static final double FLAT_OUT_LOOP = 0.95;

    private static final double MATERIAL = 0.05;

    boolean saturated() {
        boolean pegged = loopShare >= PEGGED_LOOP || (processShare >= PEGGED_PROCESS && machineShare >= OWN_PART);
        boolean late = lagMs >= MATERIAL * meanFirstChunkMs || loopShare >= FLAT_OUT_LOOP;
        return phaseMs >= SHORTEST_MS && ((pegged && late) || heldMs >= MATERIAL * meanEndToEndMs);
    }
}
