package dev.paceproof.evidence.spec;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Limits that a candidate must keep, however fast it is. Null sets none.
 *
 * @param latency held in each tier by itself
 * @param tiers by tier name; what is set here replaces {@code latency} for that tier
 */
public record Ceilings(
        Latency latency,
        SortedMap<String, Latency> tiers,
        @Nullable Long memoryBytes,
        @Nullable Long gpuMemoryBytes,
        @Nullable Double startupMs) {

    public record Latency(
            @Nullable Double ttftP99Ms, @Nullable Double itlP99Ms) {}

    public Latency of(String tier) {
        Latency own = tiers.getOrDefault(tier, latency);
        return new Latency(
                own.ttftP99Ms() != null ? own.ttftP99Ms() : latency.ttftP99Ms(),
                own.itlP99Ms() != null ? own.itlP99Ms() : latency.itlP99Ms());
    }
}
