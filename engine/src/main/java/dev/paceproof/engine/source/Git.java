package dev.paceproof.engine.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Runs git in one folder. */
record Git(Path folder, Map<String, String> variables) {
    private static final int SIGNALLED = 129;
    private static final Duration DEADLINE = Duration.ofMinutes(30);

    /** For Paceproof's own repositories, where no setting of the user's may change what a patch does. */
    static final Map<String, String> ISOLATED = Map.of(
            "GIT_CONFIG_NOSYSTEM", "1", "GIT_CONFIG_GLOBAL", "/dev/null", "GIT_ATTR_NOSYSTEM", "1", "GIT_DIR", ".");

    record Result(int status, byte[] out, String err) {
        String text() {
            return new String(out, UTF_8).strip();
        }

        Result required() throws IOException {
            if (status != 0) {
                throw new IOException("git failed: " + Secrets.maskText(Format.shortened(err.strip(), 500)));
            }
            return this;
        }
    }

    Git with(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(variables);
        all.putAll(more);
        return new Git(folder, all);
    }

    Result run(String... arguments) throws IOException, InterruptedException {
        return run(new byte[0], arguments);
    }

    Result run(byte[] input, String... arguments) throws IOException, InterruptedException {
        Path program = Programs.onPath("git")
                .orElseThrow(() ->
                        new InputException("Sources and patches need git. Install it (Debian: apt install git)."));
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                                Stream.of(program.toString(), "-c", "gc.auto=0", "-c", "maintenance.auto=false"),
                                Stream.of(arguments))
                        .toList())
                .directory(folder.toFile());
        // A hook or a CI job may have pointed git at another repository.
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("GIT_(DIR|WORK_TREE|INDEX_FILE|.*OBJECT_DIRECTOR.*|COMMON_DIR)"));
        builder.environment().putAll(Map.of("LC_ALL", "C", "GIT_TERMINAL_PROMPT", "0"));
        builder.environment().putAll(variables);
        Process process = builder.start();
        try (ExecutorService pipes = Executors.newVirtualThreadPerTaskExecutor()) {
            try {
                Future<byte[]> out = pipes.submit(() -> process.getInputStream().readAllBytes());
                Future<byte[]> err = pipes.submit(() -> process.getErrorStream().readAllBytes());
                pipes.execute(() -> feed(process, input));
                if (!process.waitFor(DEADLINE)) {
                    throw new IOException(
                            "git " + arguments[0] + " did not end in " + DEADLINE.toMinutes() + " minutes");
                }
                if (process.exitValue() > SIGNALLED) {
                    // Ctrl-C reaches git too, and must not read as a patch that fails.
                    throw new IOException("git was ended by a signal");
                }
                return new Result(process.exitValue(), out.get(), new String(err.get(), UTF_8));
            } catch (ExecutionException e) {
                throw new IOException(e);
            } finally {
                if (process.isAlive()) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    process.destroyForcibly();
                }
            }
        }
    }

    private static void feed(Process process, byte[] input) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input);
        } catch (IOException _) {
            // Git has stopped reading, and its exit status says why.
        }
    }
}
