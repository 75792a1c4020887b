package dev.paceproof.engine.image;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.spec.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Writes bubblewrap's command line for a process whose root is an unpacked image. It keeps the host's network. */
public final class Bubblewrap {
    public static final String MEND =
            "It needs Linux with bubblewrap (Debian: apt install bubblewrap), and user namespaces.";

    private static final List<String> OWN_FOLDERS = List.of("/proc", "/dev", "/sys", "/tmp");
    private static final List<String> NETWORK_FILES = List.of("/etc/hosts", "/etc/resolv.conf");

    private final Path program;

    private Bubblewrap(Path program) {
        this.program = program;
    }

    /** Nothing unless it is installed and works: many containers forbid its namespaces. */
    public static Optional<Bubblewrap> find() {
        return Programs.onPath("bwrap")
                .filter(program -> SystemText.ofCommand(
                                program.toString(),
                                "--unshare-pid",
                                "--ro-bind",
                                "/",
                                "/",
                                "--proc",
                                "/proc",
                                "echo",
                                "works")
                        .startsWith("works"))
                .map(Bubblewrap::new);
    }

    public Path program() {
        return program;
    }

    /** The process starts with the environment given, less its {@link #loaderVariables}. */
    public List<String> command(
            UnpackedImage image,
            List<Image.Mount> mounts,
            GpuAccess gpus,
            long shmBytes,
            Map<String, String> environment,
            List<String> command)
            throws IOException {
        List<Image.Mount> all = Stream.of(
                        NETWORK_FILES.stream()
                                .filter(file -> Files.exists(Path.of(file)))
                                .map(file -> new Image.Mount(file, file, false))
                                .toList(),
                        gpus.libraries(),
                        mounts)
                .flatMap(List::stream)
                .sorted(Comparator.comparingInt(mount -> Path.of(mount.target()).getNameCount()))
                .toList();
        List<String> words =
                new ArrayList<>(List.of(program.toString(), "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"));
        expose(image, all, words);
        words.addAll(List.of("--tmpfs", "/tmp"));
        words.addAll(devices(gpus, shmBytes));
        words.addAll(binds(all));
        words.addAll(loaderVariables(gpus, environment));
        words.addAll(List.of(
                "--dir", image.workingDirectory(), "--remount-ro", "/", "--chdir", image.workingDirectory(), "--"));
        words.addAll(command);
        return words;
    }

    /** The kernel's own folders, with these GPUs in them. */
    public static List<String> devices(GpuAccess gpus, long shmBytes) {
        List<String> words = new ArrayList<>(List.of(
                "--proc",
                "/proc",
                "--dev",
                "/dev",
                "--ro-bind-try",
                "/sys",
                "/sys",
                "--size",
                Long.toString(shmBytes),
                "--tmpfs",
                "/dev/shm"));
        gpus.devices().forEach(device -> words.addAll(List.of("--dev-bind", device.toString(), device.toString())));
        return words;
    }

    public static List<String> binds(List<Image.Mount> mounts) {
        return mounts.stream()
                .flatMap(mount -> Stream.of(mount.writable() ? "--bind" : "--ro-bind", mount.source(), mount.target()))
                .toList();
    }

    /** Moves the loader's variables from the environment into options: they are meant for the inside alone. */
    public static List<String> loaderVariables(GpuAccess gpus, Map<String, String> environment) {
        List<String> words = new ArrayList<>();
        gpus.env().forEach(environment::putIfAbsent);
        if (!gpus.libraries().isEmpty()) {
            environment.merge("LD_LIBRARY_PATH", GpuAccess.DRIVER_FOLDER, (own, driver) -> driver + ":" + own);
        }
        for (String name : new TreeSet<>(environment.keySet())) {
            if (name.startsWith("LD_")) {
                words.addAll(List.of("--setenv", name, requireNonNull(environment.remove(name))));
            }
        }
        return words;
    }

    /** Makes the image the root, with room for these mounts. */
    public static void expose(UnpackedImage image, List<Image.Mount> mounts, List<String> words) throws IOException {
        expose(
                image.root(),
                Path.of("/"),
                Stream.concat(OWN_FOLDERS.stream(), mounts.stream().map(Image.Mount::target))
                        .map(Path::of)
                        .toList(),
                words);
    }

    /**
     * The image is shared between launches and read-only, so no mount point can be made in it. A folder that is to hold
     * one is therefore built in memory, from its entries.
     */
    private static void expose(Path files, Path inside, List<Path> targets, List<String> words) throws IOException {
        try (Stream<Path> entries = Files.list(files)) {
            for (Path entry : entries.sorted().toList()) {
                Path place = inside.resolve(entry.getFileName());
                if (targets.contains(place)) {
                    continue;
                }
                if (Files.isSymbolicLink(entry)) {
                    words.addAll(
                            List.of("--symlink", Files.readSymbolicLink(entry).toString(), place.toString()));
                } else if (Files.isDirectory(entry) && targets.stream().anyMatch(target -> target.startsWith(place))) {
                    words.addAll(List.of("--dir", place.toString()));
                    expose(entry, place, targets, words);
                } else {
                    words.addAll(List.of("--ro-bind", entry.toString(), place.toString()));
                }
            }
        }
    }
}
