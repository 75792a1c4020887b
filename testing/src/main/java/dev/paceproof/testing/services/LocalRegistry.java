package dev.paceproof.testing.services;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A real OCI registry on loopback, with its files in a folder. */
public record LocalRegistry(Process process, String host) implements AutoCloseable {
    public static LocalRegistry start(Path folder) throws IOException, InterruptedException {
        String host = Loopback.HOST + ":" + Loopback.freePort();
        Path settings = Files.writeString(
                folder.resolve("registry.yml"),
                "{version: 0.1, storage: {filesystem: {rootdirectory: '%s'}}, http: {addr: '%s'}}"
                        .formatted(folder.resolve("registry"), host));
        Path log = folder.resolve("registry.log");
        Process process = new ProcessBuilder(Tools.require("docker-registry"), "serve", settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        while (!Files.readString(log).contains("listening on")) {
            assertThat(process.waitFor(Duration.ofMillis(20)))
                    .as(Files.readString(log))
                    .isFalse();
        }
        return new LocalRegistry(process, host);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
