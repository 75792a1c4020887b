package dev.paceproof.evidence.requests;

import java.util.SortedMap;

/**
 * One stretch of load on one server.
 *
 * @param durationUs from the phase's start to the end of its last request
 * @param serverCounters how far each of the server's Prometheus counters, sums and counts moved, summed over labels;
 *     empty where it publishes none
 */
public record PhaseRecord(long durationUs, ClientHealth client, SortedMap<String, Double> serverCounters) {}
