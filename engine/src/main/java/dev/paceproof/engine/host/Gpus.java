package dev.paceproof.engine.host;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.SystemText;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The graphics devices: NVIDIA's through {@code nvidia-smi}, AMD's through sysfs. With neither, asking costs nothing. */
public final class Gpus {
    /** The memory in use is null where the device shares the host's. */
    public record Device(String name, @Nullable Long usedBytes) {}

    private static final Pattern NVIDIA_ROW =
            Pattern.compile("\\d+, (.+), (?:(\\d{1,12})|\\[?N/A]?|\\[Not Supported])");

    private final @Nullable Path nvidiaSmi;
    private final List<File> sysfsDevices;

    public Gpus(@Nullable Path nvidiaSmi, Path drmFolder) {
        this.nvidiaSmi = nvidiaSmi;
        File[] cards = drmFolder.toFile().listFiles((_, name) -> name.matches("card\\d+"));
        sysfsDevices = Arrays.stream(requireNonNullElse(cards, new File[0]))
                .sorted()
                .map(card -> new File(card, "device"))
                .filter(device -> new File(device, "mem_info_vram_used").exists())
                .toList();
    }

    public static Gpus ofThisHost() {
        return new Gpus(Programs.onPath("nvidia-smi").orElse(null), Path.of("/sys/class/drm"));
    }

    /** The devices that answer now. */
    public List<Device> devices() {
        return Stream.concat(nvidia(), sysfsDevices.stream().flatMap(device -> fromSysfs(device).stream()))
                .toList();
    }

    private Stream<Device> nvidia() {
        if (nvidiaSmi == null) {
            return Stream.empty();
        }
        return SystemText.ofCommand(
                        nvidiaSmi.toString(), "--query-gpu=index,name,memory.used", "--format=csv,noheader,nounits")
                .lines()
                .map(line -> NVIDIA_ROW.matcher(line.strip()))
                .filter(Matcher::matches)
                .map(row -> new Device(row.group(1), row.group(2) == null ? null : Long.parseLong(row.group(2)) << 20));
    }

    private static Optional<Device> fromSysfs(File device) {
        String used = SystemText.ofFile(device + "/mem_info_vram_used").strip();
        if (!used.matches("\\d{1,18}")) {
            return Optional.empty();
        }
        String product = SystemText.ofFile(device + "/product_name").strip();
        String name = product.isEmpty()
                ? "AMD GPU " + SystemText.ofFile(device + "/device").strip()
                : product;
        return Optional.of(new Device(name, Long.parseLong(used)));
    }
}
