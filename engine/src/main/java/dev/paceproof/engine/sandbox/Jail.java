package dev.paceproof.engine.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.image.Bubblewrap;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.SandboxTrouble;
import dev.paceproof.engine.image.UnpackedImage;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.text.ShellWords;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Confines code that nobody has vouched for: no network, privileges, environment or process of the host, and no file
 * but those of its cell.
 *
 * <p>Two bubblewraps are nested. The outer one only makes an empty network, in which a trusted companion can run with
 * the host's files. The inner one takes everything else away, so the confined code shares nothing with that companion
 * but a loopback interface.
 */
public final class Jail {
    public static final String FLAG = "--allow-unsandboxed";
    private static final List<String> SYSTEM =
            List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache");
    private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    /** The kernel's limit counts threads, and only backs up {@link LimitWatch}. */
    private static final int THREADS_A_PROCESS = 16;

    private static final String OWN_PROCESSES = namespace("self");

    /**
     * What confined code can see.
     *
     * @param base its root; null for the host's system folders
     * @param mounts a writable {@code /tmp} among them
     */
    public record Cell(
            @Nullable UnpackedImage base,
            Build build,
            List<Image.Mount> mounts,
            String directory,
            GpuAccess gpus,
            long shmBytes) {}

    private final Home home;

    /** Empty where the operator has allowed work without a sandbox. */
    private final List<String> walls;

    /** What starts the outer bubblewrap; mostly nothing. */
    private final List<String> opener;

    private Jail(Home home, List<String> opener, List<String> walls) {
        this.opener = opener;
        this.home = home;
        this.walls = walls;
    }

    public static Optional<Jail> find(Home home) {
        return Programs.onPath("bwrap").stream()
                .flatMap(program ->
                        // Where a container's runtime has covered a part of /proc, root can still mount a whole one for
                        // the sandbox to start from.
                        Stream.of(List.<String>of(), List.of("unshare", "--mount-proc"))
                                .flatMap(opener ->
                                        // Releases before 0.8 lack the first.
                                        Stream.of(List.of("--disable-userns"), List.<String>of())
                                                .map(extra -> new Jail(
                                                        home,
                                                        opener,
                                                        Stream.concat(
                                                                        Stream.of(
                                                                                program.toString(),
                                                                                "--unshare-user",
                                                                                "--unshare-pid",
                                                                                "--unshare-ipc",
                                                                                "--unshare-uts",
                                                                                "--unshare-cgroup-try",
                                                                                "--uid",
                                                                                "1000",
                                                                                "--gid",
                                                                                "1000",
                                                                                "--hostname",
                                                                                "sandbox",
                                                                                "--cap-drop",
                                                                                "ALL",
                                                                                "--die-with-parent",
                                                                                "--new-session"),
                                                                        extra.stream())
                                                                .toList()))))
                .filter(Jail::works)
                .findFirst();
    }

    private boolean works() {
        return SystemText.ofCommand(Stream.of(
                                outer(),
                                SyscallFilter.around(walls),
                                List.of("--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "echo", "works"))
                        .flatMap(List::stream)
                        .toArray(String[]::new))
                .startsWith("works");
    }

    public static boolean filtersSystemCalls() {
        return SyscallFilter.exists();
    }

    /** The sandbox where there is one. Without it, an {@link InputException} unless the operator has allowed that. */
    public static Jail require(Home home, boolean unsandboxedAllowed) {
        return find(home)
                .or(() -> Optional.of(none(home)).filter(_ -> unsandboxedAllowed))
                .orElseThrow(() -> new InputException(
                        "There is no sandbox here to build and run patches in. " + SandboxTrouble.explain()
                                + " If you trust every patch with all that you own, give " + FLAG + "."));
    }

    public static Jail none(Home home) {
        return new Jail(home, List.of(), List.of());
    }

    public boolean sandboxed() {
        return !walls.isEmpty();
    }

    public Optional<Path> program() {
        return walls.stream().findFirst().map(Path::of);
    }

    /** False for a companion, and for anything else that is beside the sandbox and not in it. */
    public boolean holds(long pid) {
        return !sandboxed() || !namespace(Long.toString(pid)).equals(OWN_PROCESSES);
    }

    private static String namespace(String process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc", process, "ns/pid")).toString();
        } catch (IOException e) {
            return "";
        }
    }

    private List<String> outer() {
        return Stream.concat(
                        opener.stream(),
                        Stream.of(walls.getFirst(), "--unshare-user", "--unshare-net", "--dev-bind", "/", "/", "--"))
                .toList();
    }

    /** The companion may be empty. It ends when the command does. */
    public ProcessBuilder describe(Cell cell, Map<String, String> env, List<String> command, List<String> companion)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.putAll(Map.of(
                "PATH",
                sandboxed() ? PATH : System.getenv().getOrDefault("PATH", PATH),
                "LANG",
                "C.UTF-8",
                "USER",
                "engine"));
        environment.putAll(cell.base() == null ? Map.of() : cell.base().env());
        environment.putAll(Map.of("HOME", "/tmp", "TMPDIR", "/tmp"));
        Map<String, String> given = new HashMap<>(env);
        given.computeIfPresent("PATH", (_, own) -> own.replace("$PATH", environment.getOrDefault("PATH", PATH)));
        environment.putAll(given);
        if (!sandboxed()) {
            return onHost(cell, command, builder);
        }
        List<String> words = new ArrayList<>(outer());
        if (!companion.isEmpty()) {
            words.addAll(List.of(
                    "/bin/sh",
                    "-c",
                    ShellWords.join(companion) + " & \"$@\"; status=$?; kill -9 $!; exit $status",
                    "sh"));
        }
        words.addAll(SyscallFilter.around(walls));
        List<Image.Mount> mounts = new ArrayList<>(cell.mounts());
        cell.build().toolchain().forEach(folder -> mounts.add(new Image.Mount(folder, folder, false)));
        // The host's own folders have its driver's libraries already.
        GpuAccess gpus = cell.base() == null
                ? new GpuAccess(cell.gpus().devices(), List.of(), cell.gpus().env())
                : cell.gpus();
        mounts.addAll(gpus.libraries());
        mounts.sort(Comparator.comparingInt(mount -> Path.of(mount.target()).getNameCount()));
        root(cell, mounts, words);
        words.addAll(Bubblewrap.devices(gpus, cell.shmBytes()));
        words.addAll(Bubblewrap.binds(mounts));
        // The state folder holds the evidence and every patch, wherever it was put.
        if (Stream.concat(cell.base() == null ? SYSTEM.stream() : Stream.empty(), cell.build().toolchain().stream())
                .anyMatch(home.root()::startsWith)) {
            words.addAll(List.of(
                    "--tmpfs",
                    home.root().toString(),
                    "--remount-ro",
                    home.root().toString()));
        }
        words.addAll(Bubblewrap.loaderVariables(gpus, environment));
        int threads = THREADS_A_PROCESS * cell.build().limits().processes();
        words.addAll(List.of(
                "--remount-ro",
                "/dev",
                "--remount-ro",
                "/",
                "--chdir",
                cell.directory(),
                "--",
                "/bin/sh",
                "-c",
                "ulimit -c 0; { ulimit -u " + threads + " || ulimit -p " + threads + "; } 2>/dev/null; exec \"$@\"",
                "sh"));
        words.addAll(command);
        return builder.command(words).directory(new File("/"));
    }

    private static void root(Cell cell, List<Image.Mount> mounts, List<String> words) throws IOException {
        if (cell.base() != null) {
            Bubblewrap.expose(cell.base(), mounts, words);
        } else {
            SYSTEM.forEach(folder -> words.addAll(List.of("--ro-bind-try", folder, folder)));
        }
    }

    /** With no sandbox there are no mounts, so each one's place is replaced by its source. */
    private static ProcessBuilder onHost(Cell cell, List<String> command, ProcessBuilder builder) throws IOException {
        if (cell.base() != null) {
            throw new IOException("a base image needs the sandbox. " + Bubblewrap.MEND);
        }
        Map<String, String> sources = cell.mounts().stream()
                .filter(mount -> !mount.target().equals("/tmp"))
                .collect(Collectors.toMap(Image.Mount::target, Image.Mount::source));
        UnaryOperator<String> moved = replacing(sources);
        builder.environment().replaceAll((_, value) -> moved.apply(value));
        return builder.command(Stream.concat(
                                Stream.of("/bin/sh", "-c", "exec \"$@\"", "sh"),
                                command.stream().map(moved))
                        .toList())
                .directory(new File(moved.apply(cell.directory())));
    }

    /** Replaces each of these places where it stands in a text as a whole path, or begins one. */
    public static UnaryOperator<String> replacing(Map<String, String> places) {
        Pattern place = Pattern.compile("(?<![^\\s='\":])(?:"
                + places.keySet().stream().map(Pattern::quote).collect(joining("|")) + ")(?![^\\s/'\":])");
        return text -> place.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(places.get(found.group()))));
    }
}
