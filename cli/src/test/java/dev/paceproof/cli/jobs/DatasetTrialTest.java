package dev.paceproof.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.load.preset.AgentTraces;
import dev.paceproof.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Comparisons on agent traces in Parquet, whose rows have tools and temperatures of their own. */
class DatasetTrialTest {
    private static final String COMPARE =
            "compare --json --no-timing --seed 1 --tier-by length --input-tokens 2000,4000 --rows-per-tier 12 --concurrency 8"
                    + " --min-scored-answers 16 --sampling-prompts 0 --coverage off --canary-repeats 1";

    @TempDir
    Path folder;

    private Shell.Ran compare(String dialect, String candidateFlags) throws IOException {
        Path traces = folder.resolve("traces.parquet");
        AgentTraces.write(traces, List.of(2000, 4000), 20, 400);
        String engine = "--dialect " + dialect + " --think 150 --prefix-cache --ttft-ms 0 --token-ms 0 ";
        try (Simulator baseline = Simulator.start(engine.split(" ", 0));
                Simulator candidate = Simulator.start((engine + candidateFlags).split(" ", 0))) {
            Shell.Ran ran = new Shell(folder, Map.of())
                    .run(COMPARE, "--dataset", traces, "--baseline", baseline.url(), "--candidate", candidate.url());
            assertThat(ran.out()).as(ran.err()).isNotEmpty();
            return ran;
        }
    }

    @ParameterizedTest
    @CsvSource({"sglang", "llama.cpp", "vllm"})
    void anHonestCandidateIsCorrectInEachTierWithItsCallsAndItsSampling(String dialect) throws IOException {
        Shell.Ran ran = compare(dialect, "--rounding honest");
        assertThat(ran.json().path("verdict").asString())
                .as(ran.json().path("summary").asString())
                .isEqualTo("correct");
        assertThat(ran.json().path("summary").asString())
                .contains("tool calls under load", "sampling at temperatures from 0.")
                .doesNotContain("tool calls,");
        assertThat(new TrialFiles(RunFolder.open(ran.runDir()))
                        .read()
                        .launches("candidate")
                        .getFirst()
                        .requests(Phase.LOAD))
                .hasSize(24)
                .allMatch(request -> request.inputTokens() <= Integer.parseInt(request.tier())
                        && (request.tier().equals("2000") || request.inputTokens() > 2000));
        assertThat(new Shell(folder, Map.of()).run("verify", ran.runDir()).status())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "--fault unseen-drafts --fault-strength 1 --fault-min-prompt 500, sampler",
        "--fault empty-arguments, load_tool_calls"
    })
    void aFaultThatOnlyTheRowsShowIsCaught(String flags, String gate) throws IOException {
        Shell.Ran ran = compare("sglang", flags);
        assertThat(ran.json().at("/gates/" + gate + "/status").asString())
                .as(ran.json().at("/gates/" + gate).toString())
                .isEqualTo("failed");
    }

    @Test
    void aDryRunShowsHowTheFileWasRead() throws IOException {
        Path trace = Files.writeString(
                folder.resolve("trace.csv"), "Timestamp,Model,Request tokens,Response tokens\n10,A,60,7\n13,A,80,7\n");
        for (String command :
                List.of("bench", "compare --baseline http://127.0.0.1:1 --candidate http://127.0.0.1:2")) {
            Shell.Ran ran = new Shell(folder, Map.of()).run(command + " --dry-run --dataset", trace);
            assertThat(ran.out().replaceAll("\\s+", " "))
                    .as(ran.err())
                    .contains(
                            "BurstGPT",
                            "seconds",
                            "across 3.0 s",
                            "60 to 80",
                            "\"max_tokens\":7",
                            "\"Model\" (2 rows)");
        }
    }
}
