package dev.paceproof.judge.result.qualification;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Usage;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.trial.Purpose;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What the launches used.
 *
 * @param sides over each side's paired launches, in which all do the same work
 */
public record ResourceSection(Map<String, Peaks> sides, Map<String, Use> launches) {
    /**
     * The highest of each figure.
     *
     * @param peakMemoryBytes the tree's resident memory, spikes between samples included; the figure that targets limit
     * @param peakGpuMemoryBytes above what the devices held before the launch
     * @param sampled from the time series
     */
    public record Peaks(
            @Nullable Double peakMemoryBytes,
            @Nullable Double peakGpuMemoryBytes,
            @Nullable Usage sampled,
            @FreeText SortedMap<String, String> absent) {}

    public record Use(
            String side,
            Purpose purpose,
            @Nullable Usage peaks,
            @JsonUnwrapped ResourceLog log) {}
}
