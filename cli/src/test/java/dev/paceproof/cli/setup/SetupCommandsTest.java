package dev.paceproof.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobReader;
import dev.paceproof.testing.tags.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetupCommandsTest {
    @TempDir
    Path folder;

    @Test
    void initWritesAFileThatReadsAndNeverOverwrites() throws IOException {
        Shell shell = new Shell(folder, Map.of());
        Path file = folder.resolve("mine.yaml");
        assertThat(shell.run("init", file).status()).isZero();
        assertThat(new JobReader(Job.COMPARE).read(Settings.of(file), Map.of()).policy())
                .isEqualTo(Policy.defaults(Policy.Requirement.FASTER));
        assertThat(folder.resolve("paceproof.schema.json"))
                .hasSameTextualContentAs(Path.of("../schema/compare.schema.json"), UTF_8);

        Files.writeString(file, "edited");
        assertThat(shell.run("init", file).status()).isEqualTo(2);
        assertThat(file).hasContent("edited");
    }

    @Test
    void doctorReportsOnThisHost() {
        Shell.Ran ran = new Shell(folder, Map.of()).run("doctor --json");
        assertThat(ran.status()).isZero();
        assertThat(ran.json()
                        .path("findings")
                        .valueStream()
                        .map(finding -> finding.path("available").asBoolean()))
                .as("there is a Java, and no demo model in a new state folder")
                .contains(true, false);
    }

    @Test
    @WallClock
    void theSimulatedDemoSaysThatItIsSimulated() {
        Shell.Ran ran = new Shell(folder, Map.of()).run("demo --simulated");
        assertThat(ran.status()).as(ran.out()).isZero();
        assertThat(ran.out()).contains("FASTER  Simulated:", "INCORRECT  Simulated:", "SIMULATED DEMO");
    }

    @Test
    void doctorTriesAFilesOwnSides() throws IOException {
        Shell shell = new Shell(folder, Map.of("PATH", System.getenv("PATH")));
        String spec = "engine: {command: \"sh -c 'serve {port}'\"}\ncandidate: {%s}\n";
        assertThat(shell.run("doctor", Files.writeString(folder.resolve("sound.yaml"), spec.formatted("")))
                        .status())
                .isZero();
        Shell.Ran ran = shell.run("doctor", Files.writeString(folder.resolve("gpu.yaml"), spec.formatted("gpus: 63")));
        assertThat(ran.status()).isNotZero();
        assertThat(ran.out() + ran.err()).contains("no: candidate: GPUs");
    }
}
