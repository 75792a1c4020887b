package dev.paceproof.engine.telemetry;

import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Usage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every GPU's sensors, whoever made it. With no device, asking costs nothing. */
final class GpuSensors {
    private final Optional<NvidiaSensors> nvidia;
    private final List<DrmCard> cards;
    private final DrmClients clients;
    private final Path computeProcesses;
    private final Predicate<String> shown;

    /** The root holds {@code sys} and {@code proc}. */
    GpuSensors(Optional<Path> nvidiaSmi, Path root) {
        this(nvidiaSmi, root, _ -> true);
    }

    /** Only the devices that the predicate takes by name are read. */
    GpuSensors(Optional<Path> nvidiaSmi, Path root, Predicate<String> shown) {
        this.shown = shown;
        nvidia = nvidiaSmi.map(NvidiaSensors::new);
        cards = DrmCard.allIn(root.resolve("sys/class/drm"));
        clients = new DrmClients(root.resolve("proc"));
        computeProcesses = root.resolve("sys/class/kfd/kfd/proc");
    }

    List<Usage.Gpu> read(List<Long> enginePids, long nowNs) {
        return Stream.concat(
                        nvidia.stream().flatMap(sensors -> sensors.read().stream()),
                        cards.stream().map(card -> card.read(() -> clients.of(enginePids), nowNs)))
                .filter(gpu -> shown.test(gpu.device()))
                .toList();
    }

    List<ResourceLog.DeviceUser> users() {
        Map<Long, ResourceLog.DeviceUser> users = new TreeMap<>();
        nvidia.ifPresent(sensors -> sensors.users().forEach(user -> users.putIfAbsent(user.pid(), user)));
        if (!cards.isEmpty()) {
            clients.ofEveryone()
                    .forEach(client -> users.putIfAbsent(client.pid(), user(client.pid(), client.memoryBytes())));
            DrmCard.children(computeProcesses, "\\d+")
                    .map(folder -> Long.valueOf(folder.getFileName().toString()))
                    .forEach(pid -> users.putIfAbsent(pid, user(pid, null)));
        }
        return List.copyOf(users.values());
    }

    /** Whether any driver here lists the processes that compute. */
    boolean listsComputeUsers() {
        return nvidia.isPresent() || Files.isDirectory(computeProcesses);
    }

    /** Programs that only draw are left out. */
    List<GpuNeighbours.User> computeUsers() {
        return Stream.concat(
                        nvidia.stream().flatMap(sensors -> sensors.usersByDevice().stream()),
                        DrmCard.children(computeProcesses, "\\d+")
                                .map(folder -> new GpuNeighbours.User(
                                        Long.parseLong(folder.getFileName().toString()), "")))
                .toList();
    }

    private ResourceLog.DeviceUser user(long pid, @Nullable Long memoryBytes) {
        String name =
                SystemText.ofFile(clients.procFolder() + "/" + pid + "/comm").strip();
        return new ResourceLog.DeviceUser(pid, name.isEmpty() ? "process " + pid : name, memoryBytes);
    }
}
