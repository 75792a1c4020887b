package dev.paceproof.testing.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A server that a test starts, kills and starts again. */
public final class Service implements AutoCloseable {
    public interface Check {
        boolean holds() throws Exception;
    }

    private final ProcessBuilder builder;
    private final Path log;
    private final Pattern ready;
    private Process process;
    private int logStart;

    /** It is up once it has printed what the pattern finds. */
    public Service(ProcessBuilder builder, Path log, String ready) throws IOException {
        this.builder = builder.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        this.log = log;
        this.ready = Pattern.compile(ready);
        Files.createDirectories(log.toAbsolutePath().getParent());
        start();
    }

    public void start() throws IOException {
        logStart = log().length();
        process = builder.start();
    }

    public Service awaitUp() throws Exception {
        return await(() -> ready.matcher(log().substring(logStart)).find());
    }

    /** Fails if the server ends first. */
    public Service await(Check check) throws Exception {
        for (int tries = 0; !check.holds(); tries++) {
            if (process.waitFor(Duration.ofMillis(100)) || tries > 1500) {
                String text = log();
                close();
                throw new AssertionError(
                        "It ended, or the wait did:\n" + text.substring(Math.max(0, text.length() - 4000)));
            }
        }
        return this;
    }

    public String log() {
        try {
            return Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With KILL, and only the process itself, as when it runs out of memory. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** With TERM. */
    public void stop() {
        process.destroy();
        process.onExit().join();
    }

    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        kill();
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child ->
                child.onExit().completeOnTimeout(child, 5, TimeUnit.SECONDS).join());
    }
}
