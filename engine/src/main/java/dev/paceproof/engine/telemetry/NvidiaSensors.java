package dev.paceproof.engine.telemetry;

import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Usage;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** NVIDIA's devices, through {@code nvidia-smi}. */
record NvidiaSensors(Path program) {
    /** By bit of NVML's mask. The first, idle, is no throttling. */
    private static final List<String> REASONS = List.of(
            "idle",
            "application_clocks",
            "power_cap",
            "hardware_slowdown",
            "sync_boost",
            "thermal",
            "hardware_thermal",
            "power_brake",
            "display_clock");

    List<Usage.Gpu> read() {
        return rows(
                        "--query-gpu=index,memory.used,temperature.gpu,power.draw,clocks.sm,clocks.mem,clocks_throttle_reasons.active",
                        7)
                .map(row -> new Usage.Gpu(
                        "nvidia:" + row[0],
                        mebibytes(row[1]),
                        number(row[2]),
                        number(row[3]),
                        number(row[4]),
                        number(row[5]),
                        reasons(row[6])))
                .toList();
    }

    List<ResourceLog.DeviceUser> users() {
        return rows("--query-compute-apps=pid,used_memory,process_name", 3)
                .map(row -> new ResourceLog.DeviceUser(
                        Long.parseLong(row[0]), row[2].substring(row[2].lastIndexOf('/') + 1), mebibytes(row[1])))
                .toList();
    }

    List<GpuNeighbours.User> usersByDevice() {
        return rows("--query-compute-apps=pid,gpu_uuid", 2)
                .map(row ->
                        new GpuNeighbours.User(Long.parseLong(row[0]), row[1].matches("(GPU|MIG)-\\S+") ? row[1] : ""))
                .toList();
    }

    private Stream<String[]> rows(String query, int columns) {
        return SystemText.ofCommand(program.toString(), query, "--format=csv,noheader,nounits")
                .lines()
                .map(line -> line.strip().split(", ", columns))
                .filter(row -> row.length == columns && row[0].matches("\\d{1,10}"));
    }

    /** Null for {@code [N/A]} and its like. */
    private static @Nullable Double number(String field) {
        return field.matches("\\d{1,12}(\\.\\d+)?") ? Double.valueOf(field) : null;
    }

    private static @Nullable Long mebibytes(String field) {
        Double size = number(field);
        return size == null ? null : size.longValue() << 20;
    }

    private static @Nullable List<String> reasons(String mask) {
        if (!mask.matches("0x\\p{XDigit}{1,16}")) {
            return null;
        }
        long bits = Long.parseUnsignedLong(mask.substring(2), 16);
        return IntStream.range(1, REASONS.size())
                .filter(bit -> (bits >> bit & 1) == 1)
                .mapToObj(REASONS::get)
                .toList();
    }
}
