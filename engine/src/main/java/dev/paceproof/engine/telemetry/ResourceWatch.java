package dev.paceproof.engine.telemetry;

import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Usage;
import dev.paceproof.evidence.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records one launch's use of the machine. A series that grows long is thinned by half, keeping each stretch's peaks. */
public final class ResourceWatch {
    static final int MAX_SAMPLES = 256;

    private static final long GPU_EVERY_NS = 1_000_000_000;
    private static final double TICK_NS = 1e7;

    /** The kernel counts CPU time in hundredths of a second, which over a shorter span would pass for a burst. */
    private static final long SHORTEST_CPU_SPAN_NS = 200_000_000;

    private final ProcessTable table;
    private final TreeMemory memory;
    private final GpuSensors sensors;
    private final LongSupplier nanoTime;
    private final List<ResourceLog.DeviceUser> usersBefore;
    private final List<Usage.Gpu> gpusBefore;
    private final long startNs;
    private final List<Usage> series = new ArrayList<>();
    private final Set<Long> pids = new TreeSet<>();
    private final Map<ProcessId, Long> ticks = new HashMap<>();
    private @Nullable SortedMap<String, Long> cgroup;
    private long cpuNs;
    private long gpuNs;
    private int readingsASample = 1;
    private int readingsInLast;

    ResourceWatch(ProcessTable table, TreeMemory memory, GpuSensors sensors, LongSupplier nanoTime) {
        this.table = table;
        this.memory = memory;
        this.sensors = sensors;
        this.nanoTime = nanoTime;
        usersBefore = sensors.users();
        gpusBefore = sensors.read(List.of(), nanoTime.getAsLong());
        startNs = nanoTime.getAsLong();
        cpuNs = startNs;
        gpuNs = startNs - GPU_EVERY_NS;
    }

    /** Call just before the engine starts. */
    public static ResourceWatch ofThisHost(ProcessTable table, GpuWatch gpu) {
        Path root = Path.of("/");
        return new ResourceWatch(
                table,
                new TreeMemory(root),
                new GpuSensors(Programs.onPath("nvidia-smi"), root, gpu::shows),
                System::nanoTime);
    }

    synchronized void sample(List<ProcessId> members) {
        long nowNs = nanoTime.getAsLong();
        List<Long> now = members.stream().map(ProcessId::pid).toList();
        pids.addAll(now);
        TreeMemory.Reading reading = memory.read(now).orElse(null);
        if (reading != null && reading.cgroup() != null) {
            cgroup = reading.cgroup();
        }
        Double cores = cores(members, nowNs);
        boolean askGpus = nowNs - gpuNs >= GPU_EVERY_NS;
        gpuNs = askGpus ? nowNs : gpuNs;
        List<Usage.Gpu> gpus = askGpus ? sensors.read(now, nowNs) : List.of();
        long atMs = (nowNs - startNs) / 1_000_000;
        add(
                reading == null
                        ? new Usage(
                                atMs,
                                table.memory(now).stream()
                                        .map(ProcessTable.Memory::residentBytes)
                                        .reduce(Long::sum)
                                        .orElse(null),
                                null,
                                null,
                                null,
                                cores,
                                gpus)
                        : new Usage(
                                atMs,
                                reading.totalBytes(),
                                reading.anonymousBytes(),
                                reading.fileBytes(),
                                reading.sharedBytes(),
                                cores,
                                gpus));
    }

    /** What a process used before it was noticed, or by children that it collected, would pass for a burst; the host's cores bound that. */
    private @Nullable Double cores(List<ProcessId> members, long nowNs) {
        if (!ProcessTable.hasProcfs() || nowNs - cpuNs < SHORTEST_CPU_SPAN_NS) {
            return null;
        }
        long used = 0;
        for (ProcessId member : members) {
            long total = table.row(member.pid()).map(ProcessTable.Row::cpuTicks).orElse(0L);
            Long before = ticks.put(member, total);
            used += Math.max(0, total - (before != null ? before : series.isEmpty() ? 0 : total));
        }
        double cores = Math.min(Runtime.getRuntime().availableProcessors(), used * TICK_NS / (nowNs - cpuNs));
        cpuNs = nowNs;
        return Math.round(cores * 100) / 100.0;
    }

    private void add(Usage usage) {
        if (series.isEmpty() || readingsInLast == readingsASample) {
            if (series.size() == MAX_SAMPLES) {
                List<Usage> halved = IntStream.range(0, MAX_SAMPLES / 2)
                        .mapToObj(i -> series.get(2 * i).max(series.get(2 * i + 1)))
                        .toList();
                series.clear();
                series.addAll(halved);
                readingsASample *= 2;
            }
            series.add(usage);
            readingsInLast = 1;
        } else {
            series.add(series.removeLast().max(usage));
            readingsInLast++;
        }
    }

    /** Takes a last sample, of the devices too. */
    synchronized ResourceLog finish(List<ProcessId> members) {
        gpuNs = nanoTime.getAsLong() - GPU_EVERY_NS;
        sample(members);
        ResourceLog.Source source = cgroup != null
                ? ResourceLog.Source.CGROUP_V2
                : ProcessTable.hasProcfs() ? ResourceLog.Source.PROCFS : ResourceLog.Source.PS;
        return new ResourceLog(
                source,
                List.copyOf(series),
                absent(series.stream().reduce(Usage::max).orElseThrow()),
                List.copyOf(pids),
                gpusBefore.isEmpty() ? null : usersBefore,
                gpusBefore,
                cgroup);
    }

    private SortedMap<String, String> absent(Usage peaks) {
        SortedMap<String, String> reasons = new TreeMap<>();

        String unread =
                ProcessTable.hasProcfs() ? "The engine ended before it could be read." : "It needs Linux's /proc.";
        if (peaks.anonymousBytes() == null) {
            Stream.of("anonymous_bytes", "file_bytes", "shared_bytes").forEach(key -> reasons.put(key, unread));
        }
        if (peaks.cpuCores() == null) {
            reasons.put("cpu_cores", unread);
        }
        if (cgroup == null) {
            reasons.put("cgroup_memory", "The engine has no cgroup v2 of its own with the memory controller.");
        }
        if (gpusBefore.isEmpty()) {
            Stream.of("gpus", "device_users_before")
                    .forEach(key -> reasons.put(key, "No GPU was found by nvidia-smi, or of AMD or Intel in sysfs."));
        }
        for (Usage.Gpu gpu : peaks.gpus()) {
            Json.MAPPER.valueToTree(gpu).properties().stream()
                    .filter(figure -> figure.getValue().isNull())
                    .forEach(figure -> reasons.put(
                            gpu.device() + " " + figure.getKey(), "The device's driver does not report it."));
        }
        return reasons;
    }
}
