package dev.paceproof.evidence.trial;

import java.util.List;

/**
 * Closes an attempt at a block. An attempt without one was cut short, and only its failures count.
 *
 * @param paired false for a last launch of the baseline that only scores
 * @param order the sides as they were to be launched
 * @param elapsedMs the run's working time when the block closed; time spent stopped is left out
 */
public record BlockRecord(boolean paired, List<String> order, long durationMs, long elapsedMs) {}
