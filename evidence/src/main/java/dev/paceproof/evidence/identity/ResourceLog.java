package dev.paceproof.evidence.identity;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What one launch used, from its start to the end of the work that every side does.
 *
 * @param absent why a figure is null, by its key
 * @param deviceUsersBefore other processes that held a GPU before the launch; null where that cannot be seen
 * @param gpusBefore the devices just before the launch
 * @param cgroupMemory the last reading of the cgroup's {@code memory.stat}, with {@code current} and {@code peak}
 */
public record ResourceLog(
        Source memorySource,
        List<Usage> series,
        SortedMap<String, String> absent,
        List<Long> pids,
        @Nullable List<DeviceUser> deviceUsersBefore,
        List<Usage.Gpu> gpusBefore,
        @Nullable SortedMap<String, Long> cgroupMemory) {
    public enum Source {
        CGROUP_V2,
        PROCFS,
        PS
    }

    public record DeviceUser(
            long pid, String name, @Nullable Long memoryBytes) {}

    public Optional<Usage> peaks() {
        return series.stream().reduce(Usage::max);
    }
}
