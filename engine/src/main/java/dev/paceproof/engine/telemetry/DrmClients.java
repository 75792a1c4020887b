package dev.paceproof.engine.telemetry;

import dev.paceproof.engine.process.SystemText;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The processes that have an AMD or Intel device open, from their {@code fdinfo}. Only one's own can be seen, unless root asks. */
record DrmClients(Path procFolder) {
    private static final Pattern DEVICE_MEMORY =
            Pattern.compile("(?m)^drm-(resident|memory)-((?:vram|local)\\d*):\\s*(\\d{1,15})\\s*(KiB|MiB)?");

    /** The slot is the device's PCI address. */
    record Client(long pid, String slot, @Nullable Long memoryBytes) {}

    List<Client> ofEveryone() {
        return of(DrmCard.children(procFolder, "\\d+")
                .map(folder -> Long.valueOf(folder.getFileName().toString()))
                .toList());
    }

    /** A client that several descriptors or processes share counts once. */
    List<Client> of(List<Long> pids) {
        Map<String, Client> clients = new LinkedHashMap<>();
        for (long pid : pids) {
            DrmCard.children(procFolder.resolve(pid + "/fdinfo"), "\\d+")
                    .map(file -> SystemText.ofFile(file.toString()))
                    .forEach(info -> {
                        String slot = SystemText.field(info, "drm-pdev").orElse("");
                        SystemText.field(info, "drm-client-id")
                                .ifPresent(id ->
                                        clients.putIfAbsent(slot + " " + id, new Client(pid, slot, memoryBytes(info))));
                    });
        }
        return List.copyOf(clients.values());
    }

    /** amdgpu gives each region under two names. */
    private static @Nullable Long memoryBytes(String info) {
        Map<String, Long> regions = new HashMap<>();
        DEVICE_MEMORY
                .matcher(info)
                .results()
                .forEach(line -> regions.put(
                        line.group(2),
                        Long.parseLong(line.group(3))
                                << (line.group(4) == null ? 0 : line.group(4).equals("KiB") ? 10 : 20)));
        return regions.values().stream().reduce(Long::sum).orElse(null);
    }
}
