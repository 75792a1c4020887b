package dev.paceproof.engine.image;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.spec.Image;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a process in an image needs of the host to use its GPUs: the devices, and NVIDIA's driver libraries. */
public record GpuAccess(List<Path> devices, List<Image.Mount> libraries, Map<String, String> env) {
    /** NVIDIA's own images have this on their library path. */
    static final String DRIVER_FOLDER = "/usr/local/nvidia/lib64";

    public static final GpuAccess NONE = new GpuAccess(List.of(), List.of(), Map.of());

    private static final Pattern DRIVER_LIBRARY =
            Pattern.compile("\\s*(lib(?:cuda|nvidia-|nvcuvid)[\\w.-]*) \\([^)]*64[^)]*\\) => (/\\S+)");

    public static GpuAccess ofThisHost(@Nullable String gpus) {
        return gpus == null ? NONE : of(gpus, Path.of("/dev"), SystemText.ofCommand("/sbin/ldconfig", "-p"));
    }

    /** NVIDIA's devices are picked by their files. AMD's and Intel's share theirs, and are picked by a variable. */
    static GpuAccess of(String gpus, Path deviceFolder, String knownLibraries) {
        boolean all = gpus.equals("all");
        String wanted =
                "kfd|dri|nvidiactl|nvidia-uvm|nvidia-uvm-tools|nvidia(" + (all ? "\\d+" : gpus.replace(',', '|')) + ")";
        List<Path> devices = Stream.of(requireNonNullElse(deviceFolder.toFile().list(), new String[0]))
                .filter(name -> name.matches(wanted))
                .sorted()
                .map(deviceFolder::resolve)
                .toList();
        Map<String, Image.Mount> libraries = new TreeMap<>();
        knownLibraries
                .lines()
                .map(DRIVER_LIBRARY::matcher)
                .filter(Matcher::matches)
                .filter(line -> !line.group(1).startsWith("libcudart"))
                .forEach(line -> libraries.putIfAbsent(
                        line.group(1), new Image.Mount(line.group(2), DRIVER_FOLDER + "/" + line.group(1), false)));
        return new GpuAccess(
                devices,
                List.copyOf(libraries.values()),
                all ? Map.of() : Map.of("ROCR_VISIBLE_DEVICES", gpus, "ZE_AFFINITY_MASK", gpus));
    }
}
