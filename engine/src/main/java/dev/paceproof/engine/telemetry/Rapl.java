package dev.paceproof.engine.telemetry;

import dev.paceproof.engine.process.SystemText;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The processors' and the memory's energy counters. They wrap within minutes, so they must be read every few seconds. For one thread. */
final class Rapl {
    private final List<Path> zones;
    private final Map<Path, Long> lastMicrojoules = new HashMap<>();
    private boolean failed;

    /** A package's cores are inside its count and its memory is not. A platform's zone would count both again. */
    Rapl(Path root) {
        zones = DrmCard.children(root.resolve("sys/class/powercap"), "intel-rapl:\\d+(:\\d+)?")
                .filter(zone -> SystemText.ofFile(zone + "/name").strip().matches("package-\\d+.*|dram"))
                .toList();
    }

    /** Most kernels let only root read them. */
    boolean works() {
        return !zones.isEmpty() && !failed && zones.stream().allMatch(zone -> number(zone, "energy_uj") >= 0);
    }

    /** Since the call before. */
    double advanceJoules() {
        long microjoules = 0;
        for (Path zone : zones) {
            long now = number(zone, "energy_uj");
            Long before = lastMicrojoules.put(zone, now);
            failed |= now < 0;
            microjoules += before == null ? 0 : now - before + (now < before ? number(zone, "max_energy_range_uj") : 0);
        }
        return microjoules / 1e6;
    }

    private static long number(Path zone, String file) {
        String text = SystemText.ofFile(zone + "/" + file).strip();
        return text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    }
}
