package dev.paceproof.evidence.identity;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What one launch used, and what else the host was doing. What could not be measured is null.
 *
 * @param peakMemoryBytes resident memory of the whole process tree
 * @param foreignCores the mean number of cores kept busy during the timed phase by anything other than the engine
 *     and Paceproof, time stolen by a hypervisor included
 * @param gpusBefore the host's devices before the launch, less those of the side's that the driver said were gone
 * @param gpusAfter the same, after it
 * @param devices null on a host with no GPU
 * @param afterFailure how the side's {@code after} command failed, if it did
 * @param host null for a launch with no timed load, and in the evidence of earlier releases
 */
public record Telemetry(
        @Nullable Long peakMemoryBytes,
        @Nullable Long peakGpuMemoryBytes,
        @Nullable Double foreignCores,
        int gpusBefore,
        int gpusAfter,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable HostLoad host,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable DeviceUse devices,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Energy energy,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String afterFailure) {
    public Telemetry(
            @Nullable Long peakMemoryBytes,
            @Nullable Long peakGpuMemoryBytes,
            @Nullable Double foreignCores,
            int gpusBefore,
            int gpusAfter,
            @Nullable HostLoad host) {
        this(peakMemoryBytes, peakGpuMemoryBytes, foreignCores, gpusBefore, gpusAfter, host, null, null, null);
    }

    public Telemetry(
            @Nullable Long peakMemoryBytes,
            @Nullable Long peakGpuMemoryBytes,
            @Nullable Double foreignCores,
            int gpusBefore,
            int gpusAfter) {
        this(peakMemoryBytes, peakGpuMemoryBytes, foreignCores, gpusBefore, gpusAfter, null);
    }

    public Telemetry withAfterFailure(String clause) {
        return new Telemetry(
                peakMemoryBytes,
                peakGpuMemoryBytes,
                foreignCores,
                gpusBefore,
                gpusAfter,
                host,
                devices,
                energy,
                clause);
    }
}
