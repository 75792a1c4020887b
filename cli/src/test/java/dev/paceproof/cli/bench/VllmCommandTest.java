package dev.paceproof.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.cli.Shell;
import dev.paceproof.cli.Shell.Ran;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.simulator.Simulator;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class VllmCommandTest {
    @TempDir
    Path folder;

    private Ran serve(String flags, Object... more) {
        return new Shell(folder, Map.of("OPENAI_API_KEY", "key-from-env")).run("vllm bench serve " + flags, more);
    }

    @Test
    void aScriptsCommandLineGivesItsTableAndItsResultFile() throws IOException {
        try (Simulator server = Simulator.start("--ttft-ms", "5", "--token-ms", "1", "--tokens-per-chunk", "2")) {
            Path results = folder.resolve("results");
            Ran ran = serve(
                    "--backend openai-chat --endpoint /v1/chat/completions --host 127.0.0.1 --model org/toy --tokenizer t"
                            + " --trust-remote-code --dataset-name random --num_prompts=6 --random-input-len 40 --random_prefix_len 24"
                            + " --random-output-len 9 --request-rate 200 --burstiness 0.5 --max-concurrency 2 --num-warmups 1 --seed 3"
                            + " --goodput ttft:60000 e2el:60000 --percentile-metrics ttft,tpot,e2el --metric-percentiles 50,99.9"
                            + " --metadata tp=1 note=a=b --label mine --save-result --save-detailed --ready-check-timeout-sec 5 --port",
                    server.url().getPort(),
                    "--result-dir",
                    results);
            assertThat(ran.status()).isZero();
            assertThat(ran.out()).contains("Successful requests:                     6", "P99.9 E2EL (ms):");
            File file = results.toFile().listFiles()[0];
            assertThat(file.getName()).matches("mine-200\\.0qps-concurrency2-toy-\\d{8}-\\d{6}\\.json");
            JsonNode json = Json.MAPPER.readTree(file);
            assertThat(json.toString())
                    .contains(
                            "\"model_id\":\"org/toy\",\"tokenizer_id\":\"t\",\"num_prompts\":6,\"tp\":\"1\",\"note\":\"a=b\",\"request_rate\":200.0")
                    .contains(
                            "\"total_input_tokens\":384,\"total_output_tokens\":54",
                            "\"output_lens\":[9,9,9,9,9,9]",
                            "\"errors\":[\"\",")
                    .contains("\"p50_ttft_ms\"", "\"p99.9_tpot_ms\"", "\"std_e2el_ms\"")
                    .doesNotContain("_itl_ms");
            assertThat(json.get("request_goodput")).isEqualTo(json.get("request_throughput"));
            assertThat(json.get("max_concurrent_requests").intValue()).isBetween(1, 2);
            double gapsS = json.get("itls")
                    .valueStream()
                    .flatMap(JsonNode::valueStream)
                    .mapToDouble(JsonNode::doubleValue)
                    .sum();
            assertThat(json.get("mean_tpot_ms").doubleValue()).isCloseTo(gapsS * 1000 / 6 / (9 - 1), within(1e-6));
        }
    }

    @Test
    void aResultFileInTheRunsFolderVerifiesUnderItsDefaultNameAndAnyOtherGetsAWarning() throws IOException {
        try (ScriptedChat server = ScriptedChat.counting(ScriptedChat::words)) {
            Shell shell = new Shell(folder, Map.of());
            Path run = folder.resolve("run");
            Ran ran =
                    serve("--num-prompts 2 --save-result --base-url", server.url(), "--out", run, "--result-dir", run);
            assertThat(ran.err()).contains("Wrote " + run).doesNotContain("move it out");
            assertThat(shell.run("report", run, "--junit", folder.resolve("run.xml"))
                            .err())
                    .doesNotContain("move it out");
            assertThat(shell.run("verify", run).status()).isZero();

            assertThat(shell.run("report", run, "--junit", run.resolve("junit.xml"))
                            .err())
                    .contains("move it out");
            assertThat(shell.run("verify", run).status()).isEqualTo(3);
        }
    }

    @Test
    void theDefaultsAreThatToolsOwn() throws IOException {
        try (ScriptedChat server = ScriptedChat.counting(ScriptedChat::words)) {
            Path file = folder.resolve("all.json");
            for (int i = 0; i < 2; i++) {
                serve(
                        "--num-prompts 2 --goodput ttft:0 --append-result --result-filename",
                        file,
                        "--base-url",
                        server.url());
            }
            assertThat(Files.readAllLines(file))
                    .hasSize(2)
                    .allSatisfy(line -> assertThat(line)
                            .contains(
                                    "\"request_rate\":\"inf\"",
                                    "\"max_concurrency\":null",
                                    "\"total_input_tokens\":2048",
                                    "\"request_goodput\":0.0",
                                    "p99_itl_ms")
                            .doesNotContain("e2el", "ttfts"));
            ScriptedChat.Seen request = server.seen.getLast();
            assertThat(request.path()).isEqualTo("/v1/completions");
            assertThat(request.headers()).containsEntry("Authorization", List.of("Bearer key-from-env"));
            assertThat(request.body().toString())
                    .contains("\"max_tokens\":128", "\"ignore_eos\":true")
                    .doesNotContain("temperature");
        }
    }

    @Test
    void samplingHeadersAndAFileReachTheServer() throws IOException {
        Path prompts = Files.writeString(folder.resolve("prompts.jsonl"), "{\"prompt\": \"hello\"}\n");
        try (ScriptedChat server = ScriptedChat.counting(ScriptedChat::words)) {
            serve(
                    "--num-prompts 1 --dataset-name custom --output-len 4 --temperature 0.5 --top-p 0.9 --top-k -1 --request-rate inf"
                            + " --header A=1 B=2 --extra-body {\"min_p\":0.1} --endpoint /completions --served-model-name served --model m",
                    "--base-url",
                    server.url() + "/v1",
                    "--dataset-path",
                    prompts);
            ScriptedChat.Seen request = server.seen.getLast();
            assertThat(request.path()).isEqualTo("/v1/completions");
            assertThat(request.headers()).containsEntry("A", List.of("1")).containsEntry("B", List.of("2"));
            assertThat(request.body().toString())
                    .contains(
                            "\"served\"",
                            "\"hello\"",
                            "\"max_tokens\":4",
                            "\"temperature\":0.5",
                            "\"top_p\":0.9",
                            "\"top_k\":-1",
                            "\"min_p\":0.1")
                    .doesNotContain("ignore_eos");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--lora_modules a b --profile, 'lacks --lora_modules, --profile'",
        "--dataset-name sonnet, lacks --dataset-name sonnet",
        "--backend tgi, lacks --backend tgi",
        "--dataset-name sharegpt, --dataset-path",
        "--goodput itl:5, not itl",
        "--metadata tp, KEY=VALUE",
        "--num-prompts 0, --num-prompts must be",
        "--random-range-ratio 1, --random-range-ratio must be"
    })
    void whatIsLackingOrWrongIsRefusedByName(String flags, String message) {
        try (Simulator server = Simulator.start()) {
            Ran ran = serve(flags + " --base-url", server.url());
            assertThat(ran.status()).isEqualTo(2);
            assertThat(ran.err()).contains(message);
        }
    }
}
