package dev.paceproof.engine.doctor;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.paceproof.dialects.Dialects;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.host.Hosts;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.image.Bubblewrap;
import dev.paceproof.engine.image.SandboxTrouble;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.Sessions;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.sandbox.PythonSandbox;
import dev.paceproof.engine.telemetry.EnergyMeter;
import dev.paceproof.evidence.identity.Host;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what this host can and cannot do. */
public final class Doctor {
    /** It has a line of its own. */
    private static final String DEMO_ENGINE = "llama-server";

    /** The detail says what was found and, for what is not available, the mend. */
    public record Finding(String subject, boolean available, String detail) {}

    private static final double GIB = 1L << 30;
    /** The demo's programs, download and conversion, at their peak. */
    private static final long DEMO_DISK_BYTES = 3L << 30;

    private static final long DEMO_MEMORY_BYTES = 2L << 30;
    private static final long ENOUGH_OPEN_FILES = 4096;

    private Doctor() {}

    public static List<Finding> examine(Home home) {
        Host host = Hosts.describe();
        boolean procfs = ProcessTable.hasProcfs();
        return List.of(
                new Finding("Java", true, Runtime.version() + " in " + System.getProperty("java.home")),
                finding(
                        "cores",
                        host.cores() >= 2,
                        host.cores() + " of " + host.cpu(),
                        "The engine and the client will slow each other; use a machine with two or more."),
                finding(
                        "memory",
                        host.memoryBytes() >= DEMO_MEMORY_BYTES,
                        gibibytes(host.memoryBytes()),
                        "The demo needs about 2 GiB; try demo --simulated."),
                load(host.cores()),
                finding(
                        "GPUs",
                        !host.gpus().isEmpty(),
                        host.gpus().isEmpty() ? "none found" : String.join(", ", host.gpus()),
                        "To record GPU memory, put nvidia-smi on the PATH or load the amdgpu driver."),
                stateFolder(home),
                lock(MachineLock.path()),
                openFiles(),
                found("conda", Programs.conda(System.getenv()), "Run: " + Programs.CONDA_INSTALL_LINE),
                found(
                        "llama.cpp",
                        Programs.onPath(DEMO_ENGINE).or(() -> installed(home)),
                        "paceproof demo installs it."),
                otherEngines(),
                sandbox(),
                images(),
                campaigns(home),
                energy(),
                found("git", Programs.onPath("git"), "Sides from source need it."),
                found("ccache", Programs.onPath("ccache"), "Without it, each patch is compiled from nothing."),
                found("demo model", Optional.of(home.demoModel()).filter(Files::exists), "paceproof demo gets it."),
                finding(
                        "own session",
                        Sessions.available(),
                        Sessions.available() ? "Ctrl-C reaches only Paceproof" : "Ctrl-C also reaches engines",
                        "Install setsid (util-linux) or Perl."),
                onLinux("process environments", procfs, "each engine process's real environment is recorded"),
                new Finding(
                        "memory telemetry", true, procfs ? "from /proc" : "from ps, without spikes between samples"),
                onLinux("busy-host telemetry", procfs, "other programs' CPU time is measured during each timed phase"));
    }

    public static Finding stateFolder(Home home) {
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(home.root()), ".doctor", ""));
            long free = Files.getFileStore(home.root()).getUsableSpace();
            return finding(
                    "state folder",
                    free >= DEMO_DISK_BYTES,
                    home.root() + ", " + gibibytes(free) + " free",
                    "The demo needs 3 GiB; free some, or set PACEPROOF_HOME to a larger disk.");
        } catch (IOException e) {
            return finding(
                    "state folder",
                    false,
                    home.root() + " cannot be written",
                    "Set PACEPROOF_HOME to a folder that can.");
        }
    }

    public static Finding lock(Path file) {
        try {
            Optional<String> holder = MachineLock.holderOf(file);
            return finding(
                    "machine lock",
                    holder.isEmpty(),
                    file + holder.map(" is held by "::concat).orElse(" is free"),
                    "A new trial will wait for it.");
        } catch (IOException e) {
            return finding("machine lock", false, file + " cannot be opened", "Set PACEPROOF_LOCK to a file that can.");
        }
    }

    private static Finding load(int cores) {
        double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
        return finding(
                "load",
                load < Math.max(0.5, cores / 10.0),
                load < 0 ? "unknown" : String.format(Locale.ROOT, "%.2f over the last minute", load),
                "Other work makes launches differ; stop it before a trial.");
    }

    private static Finding openFiles() {
        long limit = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : 0;
        return finding(
                "open files",
                limit >= ENOUGH_OPEN_FILES,
                "at most " + limit,
                "Each concurrent request needs one; run: ulimit -n 65536");
    }

    private static Finding sandbox() {
        boolean works = false;
        try {
            works = PythonSandbox.find().isPresent();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return finding(
                "code sandbox",
                works,
                works ? "bubblewrap runs the code that models write" : "code tasks will not run",
                PythonSandbox.MEND);
    }

    static Finding campaigns(Home home) {
        return Jail.find(home).isPresent()
                ? new Finding(
                        "campaigns",
                        true,
                        "patches are built and run in a sandbox, "
                                + (Jail.filtersSystemCalls() ? "with a" : "which on this processor has no")
                                + " system-call filter")
                : finding("campaigns", false, "patches are refused", SandboxTrouble.explain());
    }

    private static Finding energy() {
        boolean possible = EnergyMeter.isPossible(Gpus.ofThisHost());
        return finding(
                "energy",
                possible,
                possible ? "measured during each timed load" : "not measured",
                "It needs a GPU, or read access to /sys/class/powercap/intel-rapl:*/energy_uj.");
    }

    private static Finding images() {
        List<String> runners = Stream.concat(
                        Stream.of("docker", "podman")
                                .filter(name -> Programs.onPath(name).isPresent())
                                .map(name -> name + " (tried at a run)"),
                        Bubblewrap.find().map(_ -> "bubblewrap").stream())
                .toList();
        return finding(
                "images",
                !runners.isEmpty(),
                runners.isEmpty() ? "nothing can run one" : String.join(", ", runners),
                Bubblewrap.MEND);
    }

    private static Finding otherEngines() {
        List<String> engines = Dialects.ALL.stream()
                .flatMap(dialect -> dialect
                        .program()
                        .filter(name -> !name.equals(DEMO_ENGINE))
                        .flatMap(Programs::onPath)
                        .map(path -> path + dialect.traits().caveat())
                        .stream())
                .toList();
        return finding(
                "other engines",
                !engines.isEmpty(),
                engines.isEmpty() ? "none on the PATH" : String.join(", ", engines),
                "Any OpenAI-compatible server will do: give its command or its URL.");
    }

    private static Optional<Path> installed(Home home) {
        return Optional.of(home.tools().resolve("llama.cpp/bin/llama-server")).filter(Files::isExecutable);
    }

    private static Finding found(String subject, Optional<Path> path, String mend) {
        return finding(subject, path.isPresent(), path.map(Path::toString).orElse("not found"), mend);
    }

    private static Finding onLinux(String subject, boolean procfs, String detail) {
        return finding(subject, procfs, procfs ? detail : "left out", "It needs Linux's /proc; verdicts do not.");
    }

    private static Finding finding(String subject, boolean available, String detail, String mend) {
        return new Finding(subject, available, available ? detail : detail + ". " + mend);
    }

    private static String gibibytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f GiB", bytes / GIB);
    }
}
