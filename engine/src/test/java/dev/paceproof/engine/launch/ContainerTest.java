package dev.paceproof.engine.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.engine.process.Fixtures;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Docker is a script here that records its calls, so this shows what is asked of it and no more. */
class ContainerTest {
    private static final String REFERENCE = "host/engine@sha256:" + "a".repeat(64);

    @TempDir
    Path folder;

    private final Side side = new Side(
            "a",
            new SideSource.Container(new Image(
                    REFERENCE, true, Image.Runner.DOCKER, List.of(new Image.Mount("/out", "/data", true)), null, 4096)),
            List.of("--port", "{port}"),
            new TreeMap<>(Map.of("HF_TOKEN", "hunter2-s3cr3t", "MODE", "fast")),
            List.of(),
            "/",
            List.of("/models/m"),
            List.of(),
            null,
            1000,
            null);

    private LocalLauncher launcher(String probe) throws IOException {
        Fixtures.script(folder.resolve("bin/docker"), """
                echo "$*" >> "${0%%/*}/calls"
                case $* in
                  *paceproof-probe*) %s;;
                  run*) echo "up ${#HF_TOKEN}"; exec sleep 120;;
                esac""".formatted(probe));
        return new LocalLauncher(
                new Home(folder.resolve("state")),
                new Gpus(null, folder),
                Duration.ofSeconds(5),
                Map.of("PATH", folder.resolve("bin").toString()));
    }

    @Test
    void aContainerIsRunByDigestAndRemovedByItsOwnName() throws Exception {
        try (Engine engine = launcher("echo 'no /paceproof-probe' >&2; exit 127")
                .launch(side, new Fingerprint("key", new TreeMap<>()), folder.resolve("log"))) {
            Fixtures.await(
                    "the secret to arrive by the environment",
                    () -> engine.logTail().contains("up 14"));
        }

        List<String> calls = Files.readAllLines(folder.resolve("bin/calls"));
        String run = calls.stream()
                .filter(call -> call.startsWith("run --name"))
                .findFirst()
                .orElseThrow();
        assertThat(run)
                .contains(
                        "/models/m:/models/m:ro", "/out:/data ", "MODE=fast", "--env HF_TOKEN ", REFERENCE + " --port ")
                .doesNotContain("hunter2");
        assertThat(calls).contains("rm -f " + run.split(" ", -1)[2]);
    }

    @Test
    void aDockerThatCannotStartContainersIsNamedWithItsReason() throws IOException {
        LocalLauncher launcher = launcher("echo 'Cannot connect to the daemon' >&2; exit 125");

        assertThatThrownBy(() -> launcher.prepare(side, _ -> {}))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("Cannot connect to the daemon");
    }
}
