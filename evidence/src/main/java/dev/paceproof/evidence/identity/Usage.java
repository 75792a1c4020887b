package dev.paceproof.evidence.identity;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an engine was using at one moment. What could not be read is null.
 *
 * @param atMs since the launch
 * @param fileBytes pages of files, which the kernel can take back
 * @param cpuCores the mean since the sample before
 * @param gpus empty where the devices were not asked at this moment
 */
public record Usage(
        long atMs,
        @Nullable Long memoryBytes,
        @Nullable Long anonymousBytes,
        @Nullable Long fileBytes,
        @Nullable Long sharedBytes,
        @Nullable Double cpuCores,
        List<Gpu> gpus) {
    /**
     * One whole device, whoever uses it.
     *
     * @param device its maker and number, such as {@code nvidia:0}
     * @param throttling the reasons in force; empty for none
     */
    public record Gpu(
            String device,
            @Nullable Long memoryBytes,
            @Nullable Double temperatureC,
            @Nullable Double powerW,
            @Nullable Double clockMhz,
            @Nullable Double memoryClockMhz,
            @Nullable List<String> throttling) {
        Gpu max(Gpu other) {
            List<String> reasons = throttling == null && other.throttling == null
                    ? null
                    : Stream.of(this, other)
                            .flatMap(gpu -> Stream.ofNullable(gpu.throttling))
                            .flatMap(List::stream)
                            .distinct()
                            .sorted()
                            .toList();
            return new Gpu(
                    device,
                    higher(memoryBytes, other.memoryBytes),
                    higher(temperatureC, other.temperatureC),
                    higher(powerW, other.powerW),
                    higher(clockMhz, other.clockMhz),
                    higher(memoryClockMhz, other.memoryClockMhz),
                    reasons);
        }
    }

    /** The higher of each figure, at the later time. So thinning a series keeps its peaks. */
    public Usage max(Usage other) {
        Map<String, Gpu> devices = new TreeMap<>();
        Stream.concat(gpus.stream(), other.gpus.stream()).forEach(gpu -> devices.merge(gpu.device(), gpu, Gpu::max));
        return new Usage(
                Math.max(atMs, other.atMs),
                higher(memoryBytes, other.memoryBytes),
                higher(anonymousBytes, other.anonymousBytes),
                higher(fileBytes, other.fileBytes),
                higher(sharedBytes, other.sharedBytes),
                higher(cpuCores, other.cpuCores),
                List.copyOf(devices.values()));
    }

    private static <T extends Comparable<T>> @Nullable T higher(@Nullable T one, @Nullable T other) {
        return one == null || (other != null && other.compareTo(one) > 0) ? other : one;
    }
}
