package dev.paceproof.evidence.identity;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What one launch used, and what else the host was doing. What could not be measured is null.
 *
 * @param peakMemoryBytes resident memory of the whole process tree
 * @param foreignCores the mean number of cores kept busy during the timed phase by anything other than the engine
 *     and Paceproof, time stolen by a hypervisor included
 * @param gpusBefore devices that answered before the launch
 * @param gpusAfter devices that answered after it
 * @param host null for a launch with no timed load, and in the evidence of earlier releases
 */
public record Telemetry(
        @Nullable Long peakMemoryBytes,
        @Nullable Long peakGpuMemoryBytes,
        @Nullable Double foreignCores,
        int gpusBefore,
        int gpusAfter,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable HostLoad host) {
    public Telemetry(
            @Nullable Long peakMemoryBytes,
            @Nullable Long peakGpuMemoryBytes,
            @Nullable Double foreignCores,
            int gpusBefore,
            int gpusAfter) {
        this(peakMemoryBytes, peakGpuMemoryBytes, foreignCores, gpusBefore, gpusAfter, null);
    }
}
