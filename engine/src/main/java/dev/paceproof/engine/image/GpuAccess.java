package dev.paceproof.engine.image;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.host.GpuClaim;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Image;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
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

    public static GpuAccess ofThisHost(String side, @Nullable String declared, Gpus gpus) {
        return declared == null ? NONE : of(side, declared, gpus, SystemText.ofCommand("/sbin/ldconfig", "-p"));
    }

    /** NVIDIA's devices are picked by their files. AMD's and Intel's share theirs, and are picked by a variable. */
    static GpuAccess of(String side, String declared, Gpus gpus, String knownLibraries) {
        List<GpuClaim> claims = GpuClaim.declared(side, declared, gpus);
        Path deviceFolder = gpus.root().resolve("dev");
        String wanted =
                "kfd|dri|nvidiactl|nvidia-uvm|nvidia-uvm-tools" + (claims.isEmpty() ? "|nvidia\\d+|nvidia-caps" : "");
        List<Path> devices = Stream.concat(
                        Stream.of(requireNonNullElse(deviceFolder.toFile().list(), new String[0]))
                                .filter(name -> name.matches(wanted)),
                        claims.stream().filter(GpuClaim::isNvidia).flatMap(claim -> nodes(side, claim, gpus)))
                .distinct()
                .sorted()
                .map(deviceFolder::resolve)
                .filter(Files::exists)
                .toList();
        Map<String, Image.Mount> libraries = new TreeMap<>();
        knownLibraries
                .lines()
                .map(DRIVER_LIBRARY::matcher)
                .filter(Matcher::matches)
                .filter(line -> !line.group(1).startsWith("libcudart"))
                .forEach(line -> libraries.putIfAbsent(
                        line.group(1), new Image.Mount(line.group(2), DRIVER_FOLDER + "/" + line.group(1), false)));
        return new GpuAccess(devices, List.copyOf(libraries.values()), variables(declared, claims));
    }

    /** The variables that hold a process to these devices. A UUID means the same device in every numbering. */
    public static Map<String, String> variables(String declared, List<GpuClaim> claims) {
        if (claims.isEmpty()) {
            return Map.of();
        }
        return claims.getFirst().isNvidia()
                ? Map.of(
                        "CUDA_VISIBLE_DEVICES",
                        claims.stream().map(GpuClaim::id).collect(joining(",")))
                : Map.of("ROCR_VISIBLE_DEVICES", declared, "ZE_AFFINITY_MASK", declared);
    }

    /** A MIG instance is reached through its GPU's file and the capability files of that GPU's instances. */
    private static Stream<String> nodes(String side, GpuClaim claim, Gpus gpus) {
        Integer minor = gpus.minors().get(claim.device());
        if (minor == null) {
            throw new InputException(side + ": /proc/driver/nvidia/gpus does not say which device file is "
                    + claim.device() + ". Use gpus: all, or a runtime of docker or podman.");
        }
        Path instances = gpus.root().resolve("proc/driver/nvidia/capabilities/gpu" + minor + "/mig");
        if (claim.instance() == null || !Files.isDirectory(instances)) {
            return Stream.of("nvidia" + minor);
        }
        try (Stream<Path> files = Files.walk(instances)) {
            return Stream.concat(
                    Stream.of("nvidia" + minor),
                    files
                            .filter(file -> file.endsWith("access"))
                            .flatMap(file ->
                                    SystemText.field(SystemText.ofFile(file.toString()), "DeviceFileMinor").stream())
                            .map("nvidia-caps/nvidia-cap"::concat)
                            .toList()
                            .stream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
