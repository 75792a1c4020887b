package dev.paceproof.engine.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.input.Shortage;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Runs Python under bubblewrap: no network, no environment, no process of the host, and no file but a read-only
 * {@code /usr} and a small private {@code /tmp}.
 */
public final class PythonSandbox {
    public static final String MEND =
            "It needs Linux with bubblewrap and python3 (Debian: apt install bubblewrap python3).";
    private static final Duration DEADLINE = Duration.ofSeconds(20);
    private static final int MAX_OUTPUT_BYTES = 4096;

    /**
     * The last line is a word that the code does not know, so leaving early is no pass. The audit hook is no
     * barrier, which is bubblewrap's job: it only keeps careless code from forking, since root has no process limit.
     */
    private static final String HARNESS = """
            import json, os, resource, sys
            def main():
                job = json.load(sys.stdin)
                report = os.fdopen(os.dup(1), "w")
                null = os.open("/dev/null", os.O_RDWR)
                for descriptor in (0, 1, 2):
                    os.dup2(null, descriptor)
                for name, most in (("CPU", 5), ("AS", 512 << 20), ("NPROC", 0), ("CORE", 0)):
                    resource.setrlimit(getattr(resource, "RLIMIT_" + name), (most, most))
                def guard(event, arguments):
                    if event in ("os.fork", "os.forkpty", "os.system", "os.posix_spawn", "os.exec", "subprocess.Popen"):
                        raise PermissionError("the sandbox starts no process")
                sys.addaudithook(guard)
                scope = {"__name__": "answer"}
                try:
                    exec(compile(job["code"], "answer", "exec"), scope)
                    exec(compile(job["assertions"], "assertions", "exec"), scope)
                    report.write(job["word"])
                except BaseException as error:
                    report.write(f"{type(error).__name__}: {error}"[:200].strip(": "))
                report.flush()
                os._exit(0)
            main()
            """;

    private final List<String> command;

    private PythonSandbox(List<String> command) {
        this.command = command;
    }

    /** Nothing unless it is installed and a true assertion passes in it: many containers forbid its namespaces. */
    public static Optional<PythonSandbox> find() throws InterruptedException {
        Optional<Path> bubblewrap = Programs.onPath("bwrap");
        Optional<Path> python = Programs.find("python3", Map.of("PATH", "/usr/bin:/usr/local/bin"), Path.of("/"));
        if (bubblewrap.isEmpty() || python.isEmpty()) {
            return Optional.empty();
        }
        List<String> command = new ArrayList<>(List.of(
                bubblewrap.get().toString(),
                "--unshare-all",
                "--die-with-parent",
                "--new-session",
                "--cap-drop",
                "ALL",
                "--ro-bind",
                "/usr",
                "/usr"));
        for (String folder : List.of("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")) {
            command.addAll(List.of("--ro-bind-try", folder, folder));
        }
        command.addAll(List.of(
                "--dev",
                "/dev",
                "--remount-ro",
                "/dev",
                "--size",
                Integer.toString(16 << 20),
                "--tmpfs",
                "/tmp",
                "--remount-ro",
                "/",
                "--chdir",
                "/tmp",
                python.get().toString(),
                "-I",
                "-S",
                "-X",
                "utf8",
                "-c",
                HARNESS));
        PythonSandbox sandbox = new PythonSandbox(SyscallFilter.around(command));
        try {
            return sandbox.fault("x = 1", "assert x == 1").isEmpty() ? Optional.of(sandbox) : Optional.empty();
        } catch (IOException e) {
            if (Shortage.behind(e).isPresent()) {
                throw new UncheckedIOException(e);
            }
            return Optional.empty();
        }
    }

    /** What went wrong when the assertions ran after the code; nothing when they held. */
    public Optional<String> fault(String code, String assertions) throws IOException, InterruptedException {
        String word = UUID.randomUUID().toString();
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        Process process = builder.start();
        try {
            try (OutputStream in = process.getOutputStream()) {
                in.write(Json.MAPPER.writeValueAsBytes(Map.of("code", code, "assertions", assertions, "word", word)));
            }
            if (!process.waitFor(DEADLINE)) {
                return Optional.of("it did not end in " + DEADLINE.toSeconds() + " s");
            }
            String report = new String(process.getInputStream().readNBytes(MAX_OUTPUT_BYTES), UTF_8);
            return report.equals(word)
                    ? Optional.empty()
                    : Optional.of(report.isBlank() ? "it quit, or ran past 5 s of CPU time" : report);
        } finally {
            process.destroyForcibly();
        }
    }
}
