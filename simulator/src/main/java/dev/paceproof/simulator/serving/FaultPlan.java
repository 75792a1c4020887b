package dev.paceproof.simulator.serving;

import java.util.Set;

/**
 * Which requests the faults hit.
 *
 * @param after how many generation requests are served honestly first
 * @param every of the later requests that ask for at least {@code minTokens}, the last of each so many is hit
 */
public record FaultPlan(Set<Fault> kinds, long after, long every, int minTokens, long stallNanos) {}
