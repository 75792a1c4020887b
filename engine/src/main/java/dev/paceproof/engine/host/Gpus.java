package dev.paceproof.engine.host;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.SystemText;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The graphics devices: NVIDIA's through {@code nvidia-smi}, AMD's through sysfs. With neither, asking costs nothing.
 *
 * <p>It remembers every device that has answered. One counts as gone only when the driver itself lists the others
 * without it, twice over. A slow, empty or garbled answer is asked for again, and at worst is no answer at all.
 */
public final class Gpus {
    /**
     * One device.
     *
     * @param id NVIDIA's UUID, or an AMD card's name in sysfs
     * @param index as its maker's tools number it
     * @param usedBytes null where the driver does not say, as under MIG or with memory shared with the host
     */
    public record Device(
            String id, int index, String name, @Nullable Long usedBytes) {
        public boolean isNvidia() {
            return id.startsWith("GPU-");
        }
    }

    /** With no persistence daemon, a first call wakes every device, which can take minutes on a large host. */
    private static final List<Duration> PATIENCE =
            List.of(Duration.ofSeconds(20), Duration.ofSeconds(60), Duration.ofSeconds(120));

    private static final long RETRY_PAUSE_NS = 200_000_000;
    private static final Pattern NVIDIA_ROW = Pattern.compile("(\\d{1,3}), (GPU-[\\w-]+), (.+), (?:(\\d{1,12})|[^,]*)");
    private static final Pattern SAYS_GONE =
            Pattern.compile("Unable to determine the device handle|GPU is lost|No devices were found");

    private final @Nullable Path nvidiaSmi;
    private final Path root;
    private final List<Duration> patience;
    private final List<File> sysfsDevices;
    private final Map<String, Device> known = new ConcurrentHashMap<>();
    private volatile boolean asked;

    /** The root holds {@code sys}, {@code proc} and {@code dev}. */
    public Gpus(@Nullable Path nvidiaSmi, Path root) {
        this(nvidiaSmi, root, PATIENCE);
    }

    Gpus(@Nullable Path nvidiaSmi, Path root, List<Duration> patience) {
        this.nvidiaSmi = nvidiaSmi;
        this.root = root;
        this.patience = patience;
        File[] cards = root.resolve("sys/class/drm").toFile().listFiles((_, name) -> name.matches("card\\d+"));
        sysfsDevices = Arrays.stream(requireNonNullElse(cards, new File[0]))
                .sorted(Comparator.comparingInt(
                        card -> Integer.parseInt(card.getName().substring("card".length()))))
                .map(card -> new File(card, "device"))
                .filter(device -> new File(device, "mem_info_vram_used").exists())
                .toList();
    }

    public static Gpus ofThisHost() {
        return new Gpus(Programs.onPath("nvidia-smi").orElse(null), Path.of("/"));
    }

    public Path root() {
        return root;
    }

    /** Every device that has answered so far. The first call asks. */
    public List<Device> inventory() {
        if (!asked) {
            Optional<List<Device>> _ = read();
        }
        return known.values().stream()
                .sorted(Comparator.comparing((Device device) -> !device.isNvidia())
                        .thenComparingInt(Device::index))
                .toList();
    }

    /** The devices that answer now. Nothing when the driver does not say, however patiently it is asked. */
    public Optional<List<Device>> read() {
        return read(patience);
    }

    /** One try, for a sample that can be done without. */
    public Optional<List<Device>> glance() {
        return read(patience.subList(0, 1));
    }

    private Optional<List<Device>> read(List<Duration> timeouts) {
        Optional<List<Device>> devices = nvidia(timeouts)
                .map(found -> Stream.concat(
                                found.stream(),
                                IntStream.range(0, sysfsDevices.size())
                                        .boxed()
                                        .flatMap(index -> fromSysfs(index).stream()))
                        .toList());
        devices.ifPresent(found -> found.forEach(device -> known.put(device.id(), device)));
        asked = true;
        return devices;
    }

    private Optional<List<Device>> nvidia(List<Duration> timeouts) {
        Set<String> expected =
                known.values().stream().filter(Device::isNvidia).map(Device::id).collect(Collectors.toSet());
        if (nvidiaSmi == null || (asked && expected.isEmpty())) {
            return Optional.of(List.of());
        }
        List<List<Device>> incomplete = new ArrayList<>();
        for (Duration timeout : timeouts) {
            String answer = SystemText.ofCommand(
                    timeout,
                    nvidiaSmi.toString(),
                    "--query-gpu=index,uuid,name,memory.used",
                    "--format=csv,noheader,nounits");
            List<Device> rows = answer.lines()
                    .map(line -> NVIDIA_ROW.matcher(line.strip()))
                    .filter(Matcher::matches)
                    .map(row -> new Device(
                            row.group(2),
                            Integer.parseInt(row.group(1)),
                            row.group(3),
                            row.group(4) == null ? null : Long.parseLong(row.group(4)) << 20))
                    .toList();
            if (!rows.isEmpty() && rows.stream().map(Device::id).toList().containsAll(expected)) {
                return Optional.of(rows);
            }
            if (!rows.isEmpty() || SAYS_GONE.matcher(answer).find()) {
                incomplete.add(rows);
            }
            LockSupport.parkNanos(RETRY_PAUSE_NS);
        }
        if (!asked) {
            return Optional.of(List.of());
        }
        return incomplete.size() < 2 ? Optional.empty() : Optional.of(incomplete.getLast());
    }

    private Optional<Device> fromSysfs(int index) {
        File device = sysfsDevices.get(index);
        String used = SystemText.ofFile(device + "/mem_info_vram_used").strip();
        if (!used.matches("\\d{1,18}")) {
            return Optional.empty();
        }
        String product = SystemText.ofFile(device + "/product_name").strip();
        String name = product.isEmpty()
                ? "AMD GPU " + SystemText.ofFile(device + "/device").strip()
                : product;
        return Optional.of(new Device(device.getParentFile().getName(), index, name, Long.parseLong(used)));
    }

    /** What {@code nvidia-smi} prints for these arguments, in one try. Empty where there is none. */
    public String askNvidia(String... arguments) {
        return nvidiaSmi == null
                ? ""
                : SystemText.ofCommand(
                        patience.getFirst(),
                        Stream.concat(Stream.of(nvidiaSmi.toString()), Stream.of(arguments))
                                .toArray(String[]::new));
    }

    /** The N of each UUID's {@code /dev/nvidiaN}, which need not be its index. */
    public Map<String, Integer> minors() {
        Map<String, Integer> minors = new HashMap<>();
        for (File folder : requireNonNullElse(
                root.resolve("proc/driver/nvidia/gpus").toFile().listFiles(), new File[0])) {
            String information = SystemText.ofFile(folder + "/information");
            SystemText.field(information, "Device Minor")
                    .filter(minor -> minor.matches("\\d{1,3}"))
                    .ifPresent(minor ->
                            minors.put(SystemText.field(information, "GPU UUID").orElse(""), Integer.valueOf(minor)));
        }
        return minors;
    }

    /** The devices on which these processes compute, or else those that they hold open. */
    public Set<String> openedBy(List<Long> pids) {
        Set<String> computing = askNvidia("--query-compute-apps=pid,gpu_uuid", "--format=csv,noheader,nounits")
                .lines()
                .map(line -> line.strip().split(", ", 2))
                .filter(row -> row.length == 2 && row[0].matches("\\d{1,10}") && pids.contains(Long.valueOf(row[0])))
                .map(row -> row[1])
                .filter(known::containsKey)
                .collect(Collectors.toSet());
        if (!computing.isEmpty()) {
            return computing;
        }
        // In a container the driver gives the host's pids, which match nothing here.
        Set<String> open = pids.stream()
                .flatMap(pid -> Stream.of(requireNonNullElse(
                        root.resolve("proc/" + pid + "/fd").toFile().listFiles(), new File[0])))
                .flatMap(descriptor -> SystemText.link(descriptor.toPath()).stream())
                .collect(Collectors.toSet());
        Map<String, Integer> minors = minors();
        return known.keySet().stream()
                .filter(id -> open.contains("/dev/nvidia" + minors.get(id))
                        || Stream.of(requireNonNullElse(
                                        root.resolve("sys/class/drm/" + id + "/device/drm")
                                                .toFile()
                                                .list(),
                                        new String[0]))
                                .anyMatch(node -> open.contains("/dev/dri/" + node)))
                .collect(Collectors.toSet());
    }
}
