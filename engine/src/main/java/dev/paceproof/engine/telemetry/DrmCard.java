package dev.paceproof.engine.telemetry;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.identity.Usage;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An AMD or Intel device, through sysfs. For one thread, since Intel's power is the difference of two readings. */
final class DrmCard {
    private static final String AMD = "0x1002";
    private static final String INTEL = "0x8086";

    /** Where revision 1.3 of amdgpu's {@code gpu_metrics} keeps the throttle bits that every chip shares. */
    private static final int AMD_THROTTLE_OFFSET = 112;

    private static final Map<String, Long> AMD_REASONS = new TreeMap<>(
            Map.of("power", 0xffffL, "current", 0xffffL << 16, "thermal", 0xffffL << 32, "other", 0xffL << 56));

    private final Path card;
    private final boolean amd;
    private @Nullable Double lastJoules;
    private long lastNs;

    private DrmCard(Path card, boolean amd) {
        this.card = card;
        this.amd = amd;
    }

    static List<DrmCard> allIn(Path drmFolder) {
        return children(drmFolder, "card\\d+")
                .flatMap(card -> switch (SystemText.ofFile(card + "/device/vendor")
                        .strip()) {
                    case AMD -> Stream.of(new DrmCard(card, true));
                    case INTEL -> Stream.of(new DrmCard(card, false));
                    default -> Stream.<DrmCard>empty();
                })
                .toList();
    }

    /** Intel's drivers tell memory only by client, so its figure is that of the clients given. */
    Usage.Gpu read(Supplier<List<DrmClients.Client>> engine, long nowNs) {
        String name = (amd ? "amd:" : "intel:") + card.getFileName().toString().substring("card".length());
        Double temperatureC = sensor(1e3, "temp1_input", "temp2_input");
        if (amd) {
            Double used = number(card.resolve("device/mem_info_vram_used"), 1);
            return new Usage.Gpu(
                    name,
                    used == null ? null : used.longValue(),
                    temperatureC,
                    amdPowerW(),
                    sensor(1e6, "freq1_input"),
                    sensor(1e6, "freq2_input"),
                    amdThrottling());
        }
        String slot = SystemText.ofFile(card + "/device/uevent")
                .lines()
                .filter(line -> line.startsWith("PCI_SLOT_NAME="))
                .map(line -> line.substring(line.indexOf('=') + 1))
                .findFirst()
                .orElse("");
        Double clock = number(card.resolve("gt_act_freq_mhz"), 1);
        return new Usage.Gpu(
                name,
                engine.get().stream()
                        .filter(client -> client.slot().equals(slot))
                        .flatMap(client -> Stream.ofNullable(client.memoryBytes()))
                        .reduce(Long::sum)
                        .orElse(null),
                temperatureC,
                intelPowerW(nowNs),
                clock != null ? clock : number(card.resolve("device/tile0/gt0/freq0/act_freq"), 1),
                null,
                intelThrottling());
    }

    private @Nullable Double amdPowerW() {
        return sensor(1e6, "power1_average", "power1_input");
    }

    static OptionalDouble amdPowerW(Path card) {
        return Stream.ofNullable(new DrmCard(card, true).amdPowerW())
                .mapToDouble(watts -> watts)
                .findFirst();
    }

    private @Nullable Double intelPowerW(long nowNs) {
        Double joules = sensor(1e6, "energy1_input", "energy2_input");
        Double watts = joules == null || lastJoules == null || joules < lastJoules || nowNs <= lastNs
                ? null
                : (joules - lastJoules) * 1e9 / (nowNs - lastNs);
        lastJoules = joules;
        lastNs = nowNs;
        return watts;
    }

    private @Nullable List<String> intelThrottling() {
        List<Path> flags = Stream.concat(
                        children(card.resolve("gt/gt0"), "throttle_reason_(?!status).+"),
                        children(card.resolve("device/tile0/gt0/freq0/throttle"), "reason_.+"))
                .toList();
        return flags.isEmpty()
                ? null
                : flags.stream()
                        .filter(flag -> Objects.equals(number(flag, 1), 1.0))
                        .map(flag -> flag.getFileName().toString().replaceFirst(".*reason_", ""))
                        .toList();
    }

    private @Nullable List<String> amdThrottling() {
        try (InputStream in = new FileInputStream(card + "/device/gpu_metrics")) {
            ByteBuffer table = ByteBuffer.wrap(in.readNBytes(AMD_THROTTLE_OFFSET + Long.BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN);
            if (table.limit() < AMD_THROTTLE_OFFSET + Long.BYTES
                    || table.get(2) != 1
                    || table.get(3) != 3
                    || table.getLong(AMD_THROTTLE_OFFSET) == -1) {
                return null;
            }
            return AMD_REASONS.entrySet().stream()
                    .filter(reason -> (table.getLong(AMD_THROTTLE_OFFSET) & reason.getValue()) != 0)
                    .map(Map.Entry::getKey)
                    .toList();
        } catch (IOException e) {
            return null;
        }
    }

    private @Nullable Double sensor(double unit, String... names) {
        return children(card.resolve("device/hwmon"), "hwmon\\d+")
                .flatMap(folder -> Stream.of(names).map(folder::resolve))
                .flatMap(file -> Stream.ofNullable(number(file, unit)))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Double number(Path file, double unit) {
        String text = SystemText.ofFile(file.toString()).strip();
        return text.matches("\\d{1,18}") ? Long.parseLong(text) / unit : null;
    }

    static Stream<Path> children(Path folder, String pattern) {
        return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> name.matches(pattern))
                .sorted()
                .map(folder::resolve);
    }
}
