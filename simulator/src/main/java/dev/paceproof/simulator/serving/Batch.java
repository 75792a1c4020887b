package dev.paceproof.simulator.serving;

import java.util.TreeMap;

/** The lengths of the prompts in progress. */
final class Batch {
    private final TreeMap<Integer, Integer> countsByLength = new TreeMap<>();

    /** Adds a prompt, and says how many times longer or shorter than it the most different one is. */
    synchronized double join(int length) {
        countsByLength.merge(length, 1, Integer::sum);
        return Math.max((double) countsByLength.lastKey() / length, (double) length / countsByLength.firstKey());
    }

    synchronized void leave(int length) {
        countsByLength.computeIfPresent(length, (_, count) -> count == 1 ? null : count - 1);
    }
}
