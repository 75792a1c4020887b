package dev.paceproof.evidence.identity;

import org.jspecify.annotations.Nullable;

/**
 * What one launch's timed load consumed. What could not be measured is null.
 *
 * @param gpuJoules of the side's own devices, whole
 * @param cpuJoules of the host's processors and memory, whoever used them
 * @param usesGpus whether a GPU may have done the work, so that the processors' share alone would mislead
 */
public record Energy(
        @Nullable Double gpuJoules,
        @Nullable Source gpuSource,
        @Nullable Double cpuJoules,
        boolean usesGpus) {
    public enum Source {
        NVML_COUNTER,
        SAMPLED_POWER
    }
}
