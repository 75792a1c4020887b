package dev.paceproof.cli.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.cli.jobs.Processes;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.services.Tools;
import dev.paceproof.testing.tags.WallClock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What a reader meets in a report, on runs of simulators and on kept evidence. */
@Timeout(200)
class ReportsTest {
    @TempDir
    Path folder;

    private Shell shell() {
        return new Shell(folder, Map.of("PATH", System.getenv("PATH")));
    }

    @Test
    void aFailureIsFiveLinesShowsNoSpeedAndItsCurlLineBringsItBack() throws Exception {
        Tools.require("curl");
        try (Simulator baseline = Simulator.start("--token-ms", "0.2", "--ttft-ms", "1");
                Simulator candidate = Simulator.start("--token-ms", "0.1", "--ttft-ms", "1", "--rounding", "q4")) {
            Shell.Ran ran = shell().run(
                            "compare --json --input-tokens 1500 --output-tokens 24 --requests 8 --coverage off --sampling-prompts 0 --baseline "
                                    + baseline.url() + " --candidate " + candidate.url());
            assertThat(ran.status()).as(ran.err()).isEqualTo(3);
            assertThat(ran.json().path("name").asString()).isEqualTo(baseline.url() + " → " + candidate.url());
            assertThat(Files.readString(ran.runDir().resolve("report.md"))
                            .split("<details>", 2)[0]
                            .strip())
                    .hasLineCount(5);
            String prompt = Json.MAPPER
                    .readTree(ran.runDir().resolve(RunFolder.SAVED_REQUEST))
                    .at("/messages/0/content")
                    .asString();
            String shown = shell().run("report", ran.runDir()).out();
            assertThat(shown).contains(prompt.lines().toList().getLast()).doesNotContain("×", "tokens a second");
            List<String> answers = new ArrayList<>();
            for (String line :
                    shown.lines().filter(each -> each.startsWith("  curl ")).toList()) {
                answers.add(Tools.run(folder, "sh", "-c", line)
                        .lines()
                        .flatMap(event -> Json.parsed(event.replaceFirst("^data:", "")).stream())
                        .map(event -> event.at("/choices/0/delta/content").asString(""))
                        .collect(Collectors.joining()));
            }
            JsonNode divergence = ran.json().path("gates").findValue("divergence");
            assertThat(answers)
                    .containsExactly(
                            divergence.path("baseline_answer").asString(),
                            divergence.path("candidate_answer").asString());
            assertThat(shell().run("verify", ran.runDir()).status()).isZero();
        }
    }

    @Test
    @WallClock
    void aGainSaysWhereItLiesAndWhatGotWorse() throws Exception {
        try (Simulator baseline = Simulator.start("--token-ms", "10", "--ttft-ms", "10");
                Simulator candidate = Simulator.start("--token-ms", "3", "--ttft-ms", "70")) {
            Shell.Ran ran = Shell.unsaturated(() -> shell().run(
                            "compare --input-tokens 32 --output-tokens 32 --requests 4 --concurrency 2 --min-scored-answers 16 --coverage off --sampling-prompts 0 --baseline "
                                    + baseline.url() + " --candidate " + candidate.url()));
            assertThat(ran.out().replaceAll("\\s+", " "))
                    .containsPattern("Decode is [\\d.]+× as fast; prefill[^.]* [\\d.]+× as slow")
                    .containsPattern("TTFT\\), median ms [\\d. ]+\\+[\\d.]+% worse");
        }
    }

    @Test
    void aRunningRunIsNotADeadOneAndAStoppedSweepIsNotMeasured() throws Exception {
        try (Simulator server = Simulator.start("--token-ms", "20")) {
            Path out = folder.resolve("sweep");
            Process bench = Processes.paceproof(
                    folder,
                    "bench",
                    "--url",
                    server.url().toString(),
                    "--sweep-concurrency",
                    "1,2,3,4,5,6",
                    "--requests",
                    "12",
                    "--input-tokens",
                    "16",
                    "--output-tokens",
                    "16",
                    "--out",
                    out.toString());
            while (bench.isAlive() && !Files.exists(out.resolve("rounds/001.json"))) {
                Thread.sleep(20);
            }
            assertThat(shell().run("report", out).out()).startsWith("RUNNING").doesNotContain("resume");
            assertThat(shell().run("runs running").out()).contains("sweep");
            bench.destroyForcibly().waitFor();
            assertThat(shell().run("report", out).out())
                    .startsWith("UNFINISHED")
                    .contains("of its 6 loads");
            assertThat(shell().run("runs running").out()).contains("No run matches");
        }
    }
}
