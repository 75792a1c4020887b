package dev.paceproof.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Main;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.TrialFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Paceproof as a real process that really runs out of something, with a real engine to stop. */
class ShortageTest {
    private final Processes processes = new Processes();

    @TempDir
    Path folder;

    private void assertLeftUnfinished(String workload, List<String> wrapper, List<String> options, String cause)
            throws Exception {
        Path spec = Files.writeString(folder.resolve("spec.yaml"), """
                engine: {command: %s}
                candidate: {args: --ttft-ms 2}
                workload: %s
                """.formatted(
                        Json.MAPPER.writeValueAsString(processes.engine("").replace("--ttft-ms 1 ", "")), workload));
        Path out = folder.resolve("evidence");
        ProcessBuilder builder =
                Processes.describe(Main.class, folder, "compare", spec.toString(), "--out", out.toString());
        List<String> command = new ArrayList<>(builder.command());
        command.addAll(1, options);
        command.addAll(0, wrapper);
        builder.command(command);

        Process process = builder.redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).as(printed).isEqualTo(5);
        assertThat(printed)
                .contains("paceproof itself failed", cause, "paceproof resume " + out)
                .doesNotContain("at dev.paceproof");
        assertThat(folder.resolve("home/logs/paceproof.log")).content(UTF_8).contains(cause);
        assertThat(processes.engines()).isEmpty();
        TrialFiles files = new TrialFiles(RunFolder.open(out));
        files.sealLeftovers();
        assertThat(files.read().ending()).isNull();
        assertThat(files.read().attempts())
                .flatMap(Attempt::launches)
                .allMatch(launch -> launch.record().failure() == null);
    }

    /** The plan has no estimate for a load that a duration ends, and so cannot refuse it. */
    @Test
    void tooLittleMemory() throws Exception {
        assertLeftUnfinished(
                "{duration: 20s, concurrency: 400, input_tokens: 20000, output_tokens: 8}",
                List.of(),
                List.of("-Xmx32m"),
                "OutOfMemoryError");
    }

    @Test
    void tooManyOpenFiles() throws Exception {
        assertLeftUnfinished(
                "{requests: 600, concurrency: 600, input_tokens: 32, output_tokens: 32}",
                List.of("sh", "-c", "ulimit -n 500 && exec \"$@\"", "sh"),
                List.of(),
                "Too many open files");
    }

    @Test
    void aRequestLogThatCannotGrow() throws Exception {
        assertLeftUnfinished(
                "{requests: 100, concurrency: 8, input_tokens: 4000, output_tokens: 8}",
                List.of("sh", "-c", "ulimit -f 500 && exec \"$@\"", "sh"),
                List.of(),
                "File too large");
    }
}
