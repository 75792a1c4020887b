package dev.paceproof.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.cli.Shell.Ran;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.testing.tags.WallClock;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Workloads that have given the users of other load tools a wrong number. */
class WorkloadFaultsTest {
    @TempDir
    Path folder;

    private Ran bench(Object url, String flags) {
        return new Shell(folder, Map.of()).run("bench --json " + flags + " --url", url);
    }

    private static Simulator quick(String... more) {
        return Simulator.start(Stream.concat(Stream.of("--ttft-ms", "0", "--token-ms", "0"), Stream.of(more))
                .toArray(String[]::new));
    }

    @Test
    void theWaitForASlotCountsFromTheSchedule() {
        try (Simulator server = Simulator.start("--ttft-ms", "100")) {
            Ran ran =
                    bench(server.url(), "--requests 8 --rate 50 --arrivals constant --concurrency 1 --output-tokens 1");
            assertThat(ran.requests()).extracting(RequestRecord::scheduledUs).startsWith(0L, 20_000L, 40_000L);
            assertThat(ran.number("/metrics/e2e_ms/min")).isGreaterThanOrEqualTo(100);
            // The requests end at 100, 200, ... 800 ms at the earliest, and arrived at 0, 20, ... 140 ms.
            assertThat(ran.number("/metrics/e2e_from_schedule_ms/mean") - ran.number("/metrics/e2e_ms/mean"))
                    .isGreaterThanOrEqualTo(280);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "vllm, chat",
        "vllm, completions",
        "llama.cpp, chat",
        "sglang, chat",
        "ollama, chat",
        "openai, completions"
    })
    void theServerCountsTheLengthAskedFor(String dialect, String api) {
        try (Simulator server = quick("--dialect", dialect)) {
            Ran ran = bench(
                    server.url(),
                    "--input-tokens 16,10000,131072 --requests 3 --warmup 0 --output-tokens 8 --api " + api);
            assertThat(ran.requests())
                    .extracting(RequestRecord::inputTokens)
                    .containsExactlyInAnyOrder(16, 10_000, 131_072);
            assertThat(ran.warnings()).doesNotContain("asked for", "tokenizer", "disagrees");
        }
    }

    @Test
    void aServerThatCutsPromptsShortGetsAWarningWithBothLengths() throws IOException {
        try (ScriptedChat server = ScriptedChat.counting(prompt -> Math.min(5800, ScriptedChat.words(prompt)))) {
            assertThat(bench(server.url(), "--input-tokens 10000 --requests 2 --output-tokens 4")
                            .warnings())
                    .contains("10000", "5800");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "llama.cpp", "sglang"})
    void aSecondRunWithTheSameSeedMissesTheCacheUnlessAPrefixIsDeclared(String dialect) {
        try (Simulator server = quick("--dialect", dialect, "--prefix-cache")) {
            String flags = "--seed 1 --requests 4 --output-tokens 2";
            Ran first = bench(server.url(), flags);
            Ran second = bench(server.url(), flags);
            assertThat(second.requests().getFirst().prompt())
                    .isEqualTo(first.requests().getFirst().prompt());
            assertThat(second.json().at("/tokens/cached").asLong(0)).isZero();
            Ran declared = bench(server.url(), flags + " --shared-prefix-tokens 64");
            assertThat(declared.number("/tokens/cached")).isBetween(3.0 * 64, 3.0 * 80);
            assertThat(declared.warnings()).doesNotContain("cached");
        }
    }

    @Test
    void aCacheThatCannotBeTurnedOffIsReported() throws IOException {
        Map<String, Object> usage = Map.of(
                "prompt_tokens", 128, "completion_tokens", 4, "prompt_tokens_details", Map.of("cached_tokens", 112));
        try (ScriptedChat server = new ScriptedChat(_ -> usage, "one")) {
            Ran ran = bench(server.url(), "--requests 2 --output-tokens 4");
            assertThat(ran.number("/tokens/cached")).isEqualTo(224);
            assertThat(ran.warnings()).contains("224 of 256 prompt tokens were cached");
        }
    }

    @Test
    void theServersCountIsUsedAndADisagreementIsFlagged() {
        try (Simulator server = quick("--fault", "overstate")) {
            Ran ran = bench(server.url(), "--requests 2 --output-tokens 40");
            assertThat(ran.number("/tokens/output")).isEqualTo(80);
            assertThat(ran.warnings()).contains("usage gives 80 tokens", "tokenizer counts 40");
        }
    }

    @Test
    @WallClock
    void thePeakCountsTokensNotChunks() {
        try (Simulator server = Simulator.start("--ttft-ms", "1", "--token-ms", "1", "--tokens-per-chunk", "8")) {
            Ran ran = bench(server.url(), "--duration 1200ms --concurrency 2 --output-tokens 64");
            assertThat(ran.number("/peak_output_tokens_per_s"))
                    .isGreaterThanOrEqualTo(ran.number("/output_tokens_per_s"));
            assertThat(ran.number("/metrics/itl_ms/n")).isEqualTo(8 * ran.number("/metrics/chunk_gap_ms/n"));
        }
    }

    /** The last row is broken, so a run that read the whole trace first would refuse it. */
    @Test
    void aTraceOfAMillionRowsIsReplayedWithoutBeingReadFirst() throws IOException {
        Path trace = folder.resolve("trace.jsonl");
        try (BufferedWriter out = Files.newBufferedWriter(trace)) {
            for (int row = 0; row < 1_000_000; row++) {
                out.write("{\"timestamp\":" + row * 10 + ",\"input_length\":600,\"output_length\":3,\"hash_ids\":[0,"
                        + row + "]}\n");
            }
            out.write("broken");
        }
        try (Simulator server = quick("--prefix-cache")) {
            Ran ran = bench(server.url(), "--requests 3 --dataset " + trace);
            assertThat(ran.requests())
                    .extracting(RequestRecord::scheduledUs)
                    .containsExactlyInAnyOrder(0L, 10_000L, 20_000L);
            assertThat(ran.number("/tokens/input")).isEqualTo(1800);
            assertThat(ran.number("/tokens/output")).isEqualTo(9);
        }
    }
}
