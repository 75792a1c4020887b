package dev.paceproof.engine.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.input.Shortage;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Reads what the system has to say, from a kernel file or a short command. What cannot be read is empty text. Both
 * work on an interrupted thread, because stopping an engine depends on them.
 */
public final class SystemText {
    private static final int LIMIT_BYTES = 64 << 20;
    private static final long COMMAND_TIMEOUT_S = 20;

    private SystemText() {}

    public static String ofFile(String path) {
        try (InputStream in = new FileInputStream(path)) {
            return new String(in.readNBytes(LIMIT_BYTES), UTF_8);
        } catch (IOException e) {
            return nothing(e);
        }
    }

    /** Standard output, whatever the exit status, in the C locale and in UTC. */
    public static String ofCommand(String... command) {
        return ofCommand(Duration.ofSeconds(COMMAND_TIMEOUT_S), command);
    }

    public static String ofCommand(Duration timeout, String... command) {
        return run(timeout, false, command);
    }

    /** The same, with what it says on standard error. */
    public static String withErrors(String... command) {
        return run(Duration.ofSeconds(COMMAND_TIMEOUT_S), true, command);
    }

    private static String run(Duration timeout, boolean withErrors, String... command) {
        ProcessBuilder builder = new ProcessBuilder(Sessions.detached(List.of(command)))
                .redirectInput(Sessions.NO_INPUT)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .redirectErrorStream(withErrors);
        builder.environment().putAll(Map.of("LC_ALL", "C", "TZ", "UTC"));
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            return nothing(e);
        }
        // Read on another thread: with a wedged driver, nvidia-smi survives even a KILL and keeps its pipe open.
        try {
            return CompletableFuture.supplyAsync(
                            () -> output(process),
                            task -> Thread.ofPlatform().daemon().start(task))
                    .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            process.toHandle().destroyForcibly();
            return "";
        }
    }

    /** The rest of the first line that reads {@code name: value}. */
    public static Optional<String> field(String text, String name) {
        return text.lines()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(name.length()).strip())
                .filter(rest -> rest.startsWith(":"))
                .map(rest -> rest.substring(1).strip())
                .findFirst();
    }

    /** A field given in kB, as bytes. */
    public static Optional<Long> bytesField(String text, String name) {
        return field(text, name)
                .map(value -> Long.parseLong(value.replace("kB", "").strip()) * 1024);
    }

    private static String nothing(IOException cause) {
        if (Shortage.behind(cause).isPresent()) {
            Supervisors.readFailed(cause);
        }
        return "";
    }

    private static String output(Process process) {
        try (InputStream in = process.getInputStream()) {
            return new String(in.readNBytes(LIMIT_BYTES), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Where a symbolic link points. */
    public static Optional<String> link(Path link) {
        try {
            return Optional.of(Files.readSymbolicLink(link).toString());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
