package dev.paceproof.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.cli.Shell;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Lines of the kinds that vLLM's docs and recipes have. */
class VllmLinesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void files() throws IOException {
        Files.writeString(folder.resolve("question.jsonl"), """
                {"category": "writing", "turns": ["a", "b"]}
                {"category": "math", "turns": ["c", "d"]}
                {"category": "math", "turns": ["e"]}""");
        Files.writeString(
                folder.resolve("qualitative.jsonl"),
                "{\"category\": \"qa\", \"messages\": [{\"role\": \"user\", \"content\": \"a\"}]}");
        Files.writeString(
                folder.resolve("burst.csv"),
                "Timestamp,Model,Request tokens,Response tokens\n1,ChatGPT,50,9\n2,GPT-4,60,0\n900,GPT-4,70,7\n");
        Files.writeString(
                Files.createDirectory(folder.resolve("aime")).resolve("train.jsonl"),
                "{\"problem\": \"p\", \"solution\": \"twelve chars\"}");
        Files.writeString(
                Files.createDirectory(folder.resolve("arena")).resolve("train.jsonl"),
                "{\"conversation\": [[{\"role\": \"user\", \"content\": \"a\"}], [{\"role\": \"assistant\", \"content\": \"b\"}]], \"images\": [\"data:image/png;base64,AA==\"]}");
    }

    private Shell.Ran run(String flags) {
        return new Shell(folder, Map.of()).run("vllm bench serve " + flags.replace("@", folder + "/"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--random-input 64 --random-output 9 --num-prompt 5 | 5 | /first_request/max_tokens | 9",
                "--dataset-name prefix_repetition --num-prompts 20 | 20 | /prefix_cache | true",
                "--dataset-name spec_bench --dataset-path @question.jsonl --num-prompts -1 --disable-shuffle | 3 | /first_request/messages/0/content | a",
                "--dataset-name spec_bench --dataset-path @question.jsonl --num-prompts -1 --spec-bench-category math --skip-chat-template --disable-shuffle | 2 | /first_request/prompt | c",
                "--dataset-name speed_bench --dataset-path @ --no-oversample | 1 | /first_request/max_tokens | 4096",
                "--dataset-name burstgpt --dataset-path @burst.csv --num-prompts 4 | 4 | /output_tokens/mean | 7",
                "--dataset-name hf --dataset-path @aime --hf-name AI-MO/aimo-validation-aime --num-prompts 2 | 2 | /first_request/max_tokens | 3",
                "--backend openai-chat --dataset-name hf --dataset-path @arena --hf-name lmarena-ai/VisionArena-Chat --num-prompts 2 | 2 | /first_request/messages/0/content/1/type | image_url",
                "--num-prompts 2 --min-p 0.1 --presence-penalty 1 --insecure --chat-template-kwargs {\"enable_thinking\":false} | 2 | /first_request/chat_template_kwargs/enable_thinking | false",
                "--num-prompts 3 --burstiness inf --ramp-up-strategy exponential --ramp-up-start-rps 1 --ramp-up-end-rps 4 | 3 | /last_arrival_ms | 750.0",
                "--num-prompts 3 --burstiness inf --ramp-up-strategy linear --ramp-up-start-rps 1 --ramp-up-end-rps 4 | 3 | /last_arrival_ms | 650.0"
            })
    void aLineMeansWhatItDoesInVllm(String flags, int requests, String place, String value) {
        Shell.Ran ran = run("--dry-run --json " + flags);
        assertThat(ran.status()).as(ran.err()).isZero();
        assertThat(ran.json().at("/workload/requests_seen").asInt()).isEqualTo(requests);
        assertThat(ran.json().at("/workload" + place).asString()).isEqualTo(value);
    }

    @Test
    void aStartThatTwoFlagsShareIsRefused() {
        assertThat(run("--num 5").err()).contains("--num-prompts or --num-warmups");
    }

    @Test
    void eachRequestHasItsOwnId() throws IOException {
        try (ScriptedChat server = ScriptedChat.counting(ScriptedChat::words)) {
            run("--base-url " + server.url() + " --num-prompts 3 --random-input-len 20 --request-id-prefix mine-");
            assertThat(server.seen.subList(server.seen.size() - 3, server.seen.size()))
                    .flatExtracting(seen -> seen.headers().get("X-request-id"))
                    .containsExactlyInAnyOrder("mine-0", "mine-1", "mine-2");
        }
    }

    @Test
    void speculationIsInTheResultFile() throws IOException {
        try (ScriptedChat server = ScriptedChat.counting(ScriptedChat::words)) {
            Map.of(
                            "drafts_total",
                            2,
                            "draft_tokens_total",
                            8,
                            "accepted_tokens_total",
                            3,
                            "accepted_tokens_per_pos_total{position=\"0\"}",
                            2,
                            "accepted_tokens_per_pos_total{engine=\"0\",position=\"1\"}",
                            1)
                    .forEach((name, step) -> server.countersOfARequest.put("vllm:spec_decode_num_" + name, step));
            Shell.Ran ran = run("--base-url " + server.url()
                    + " --num-prompts 3 --random-input-len 20 --save-result --result-filename @result.json");
            JsonNode result = Json.MAPPER.readTree(folder.resolve("result.json"));
            assertThat(ran.out()).contains("Acceptance rate (%):");
            assertThat(result.propertyStream()
                            .filter(field -> field.getKey().startsWith("spec_decode_"))
                            .map(field -> field.getValue().toString()))
                    .containsExactly("37.5", "2.5", "6", "24", "9", "[1.0,0.5]");
        }
    }
}
