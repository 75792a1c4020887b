package dev.paceproof.load.run;

/**
 * Whether the client set a phase's pace. Lag alone does not show that: when an engine takes every core, the client
 * wakes late though it has little to do, and equally so for both sides.
 *
 * @param cpuShare the busiest loop's CPU time, over the phase's
 * @param waitShare how much of the phase that loop had work and no core
 * @param lagMs how late a timer on the latest loop fired, on average
 * @param heldMs how long a due request waited for the plan or the sink, on average
 */
record ClientSaturation(
        double phaseMs,
        double cpuShare,
        double waitShare,
        double lagMs,
        double heldMs,
        double meanFirstChunkMs,
        double meanEndToEndMs) {

    /** In a shorter phase, one pause for garbage or for loading a class would decide. */
    private static final double SHORTEST_MS = 500;
    /** A loop that needs less than this of a core is starved by others, not overworked. */
    private static final double OWN_WORK = 0.2;

    private static final double PEGGED = 0.85;
    /** A loop with no idle time at all has a queue, however punctual its timer. */
    private static final double FLAT_OUT = 0.95;

    private static final double MATERIAL = 0.05;

    boolean saturated() {
        boolean pegged = cpuShare >= OWN_WORK && cpuShare + waitShare >= PEGGED;
        boolean late = lagMs >= MATERIAL * meanFirstChunkMs || cpuShare >= FLAT_OUT;
        return phaseMs >= SHORTEST_MS && ((pegged && late) || heldMs >= MATERIAL * meanEndToEndMs);
    }
}
