package dev.paceproof.engine.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.SandboxTrouble;
import dev.paceproof.engine.launch.Commands;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.testing.services.RealParts;
import dev.paceproof.testing.services.Tools;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the real kernel makes of the sandbox. */
class SandboxKernelTest {
    @TempDir
    Path folder;

    @BeforeEach
    void requireSandbox() {
        Tools.require("bwrap");
        Tools.requireInSystem("python3");
        if (Jail.find(new Home(folder)).isEmpty()) {
            throw RealParts.missing("bwrap does not work here");
        }
    }

    @Test
    void theFilterRefusesWhatTheKernelWouldAllowAndLeavesThreadsAndSockets() throws Exception {
        String script = """
        import ctypes, errno, socket, threading
        libc = ctypes.CDLL(None, use_errno=True)
        thread = threading.Thread(target=socket.socket); thread.start(); thread.join()
        print("io_uring", libc.syscall(425, 0, 0), errno.errorcode[ctypes.get_errno()])
        print("ptrace", libc.ptrace(0, 0, 0, 0))
        print([line for line in open("/proc/self/status") if line.startswith("Seccomp:")])
        """;
        Build build =
                new Build(List.of(), new TreeMap<>(), null, List.of(), List.of(), new Build.Limits(1, 1, 1024, 1, 1));
        ProcessBuilder confined = Jail.require(new Home(folder), false)
                .describe(
                        new Jail.Cell(
                                null,
                                build,
                                List.of(new Image.Mount(folder.toString(), "/tmp", true)),
                                "/tmp",
                                GpuAccess.NONE,
                                4096),
                        Map.of(),
                        List.of("python3", "-c", script),
                        List.of());
        assertThat(Commands.run(new Home(folder), confined.redirectErrorStream(true), Duration.ofMinutes(1), 4096)
                        .out())
                .contains("io_uring -1 ENOSYS", "ptrace -1", "Seccomp:\\t2");
        assertThat(Tools.run(folder, "python3", "-c", script)).as("outside it").contains("ptrace 0");
    }

    /** Prints whether there is a sandbox, and else why not. */
    public static void main(String[] arguments) {
        System.out.println(
                Jail.find(new Home(Path.of(arguments[0]))).isPresent() ? "sandboxed" : SandboxTrouble.explain());
    }

    /** Covers a part of /proc in a mount namespace of its own, as NVIDIA's container runtime does. */
    private String underCoveredProc(List<String> unshare, String... wrapper) throws Exception {
        return Tools.run(
                folder,
                "unshare",
                Stream.of(
                                unshare,
                                List.of("sh", "-c", "mount -t tmpfs covered /proc/driver && exec \"$@\"", "sh"),
                                List.of(wrapper),
                                List.of(
                                        System.getProperty("java.home") + "/bin/java",
                                        "-XX:TieredStopAtLevel=1",
                                        "-cp",
                                        System.getProperty("java.class.path"),
                                        getClass().getName(),
                                        folder.toString()))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    @Test
    void aCoveredProcIsNamedWithWhatToChange() throws Exception {
        assertThat(underCoveredProc(List.of("--user", "--map-root-user", "--mount")))
                .contains("/proc/driver", "gpu-entrypoint");
    }

    @Test
    void theRootOfAContainerGetsASandboxDespiteACoveredProc() throws Exception {
        // Only the machine's own root can stand for a container's here.
        assumeTrue(System.getProperty("user.name").equals("root"), "it needs root");
        assertThat(underCoveredProc(List.of("--mount"))).contains("sandboxed");
        assertThat(underCoveredProc(
                        List.of("--mount"),
                        "env",
                        "PACEPROOF_USER=0",
                        Path.of("../deploy/gpu-entrypoint").toAbsolutePath().toString()))
                .contains("sandboxed");
    }
}
