package dev.paceproof.simulator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.simulator.dialects.Dialect;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class DialectsTest {
    private static final List<String> PAGES =
            List.of("/", "/health", "/version", "/props", "/server_info", "/api/version", "/metrics");
    private static final List<String> ACTIONS = List.of(
            "/tokenize",
            "/detokenize",
            "/apply-template",
            "/completion",
            "/v1/tokenize",
            "/v1/detokenize",
            "/generate");

    @ParameterizedTest
    @CsvSource({
        "vllm, /health /version /metrics /tokenize /detokenize",
        "llama.cpp, /health /props /metrics /tokenize /detokenize /apply-template /completion",
        "sglang, /health /server_info /metrics /v1/tokenize /v1/detokenize /generate",
        "ollama, / /api/version",
        "openai, ''"
    })
    void hasItsOwnRoutesAndNoOthers(String dialect, String expected) throws Exception {
        try (var client = Client.instant("--dialect " + dialect)) {
            var found = new StringJoiner(" ");
            for (String path : PAGES) {
                if (client.get(path).statusCode() == 200) {
                    found.add(path);
                }
            }
            for (String path : ACTIONS) {
                if (client.send(path, "{}").statusCode() != 404) {
                    found.add(path);
                }
            }
            assertThat(found).hasToString(expected);
            assertThat(client.get("/v1/models").body()).contains("simulated-toy", "paceproof-simulator");
        }
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void streamsTheSameAnswerAndUsageThatItGivesWhole(Dialect dialect) throws Exception {
        try (var client = Client.instant("--tokens-per-chunk 5 --dialect " + dialect)) {
            JsonNode whole = client.chat("'max_tokens':12");
            List<JsonNode> events = client.stream("'max_tokens':12,'stream_options':{'include_usage':true}");

            assertThat(Client.textOf(events))
                    .isNotBlank()
                    .isEqualTo(whole.at("/choices/0/message/content").asString());
            assertThat(events.stream()
                            .filter(event -> !Client.textOf(List.of(event)).isEmpty()))
                    .hasSize(3);
            assertThat(events.get(events.size() - 2)
                            .at("/choices/0/finish_reason")
                            .asString())
                    .isEqualTo("length");
            assertThat(events.getLast().get("usage")).isEqualTo(whole.get("usage"));
            assertThat(whole.at("/usage/prompt_tokens").asInt()).isEqualTo(12);
            assertThat(whole.at("/usage/completion_tokens").asInt()).isEqualTo(12);
        }
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void completesText(Dialect dialect) throws Exception {
        try (var client = Client.instant("--dialect " + dialect)) {
            String body = "{'prompt':'Once upon','max_tokens':9,'temperature':0,'stream':";
            String streamed = Client.data(
                            client.send("/v1/completions", body + "true}").body())
                    .stream()
                    .filter(data -> !data.equals("[DONE]"))
                    .map(data ->
                            Client.JSON.readTree(data).at("/choices/0/text").asString())
                    .collect(joining());
            JsonNode whole = client.post("/v1/completions", body + "false}");
            assertThat(streamed)
                    .isNotBlank()
                    .isEqualTo(whole.at("/choices/0/text").asString());
        }
    }

    @ParameterizedTest
    @CsvSource({"vllm, length", "llama.cpp, length", "sglang, length", "ollama, stop", "openai, length"})
    void onlyOllamaDisregardsIgnoreEos(String dialect, String finish) throws Exception {
        try (var client = Client.instant("--dialect " + dialect)) {
            JsonNode reply = client.chat("'max_tokens':900,'ignore_eos':true");
            assertThat(reply.at("/choices/0/finish_reason").asString()).isEqualTo(finish);
        }
    }

    @ParameterizedTest
    @CsvSource({"vllm, 3, false", "llama.cpp, 3, true", "sglang, 3, false", "ollama, 3, false", "openai, 0, false"})
    void givesLogprobsAsItsEngineDoes(String dialect, int alternatives, boolean withIds) throws Exception {
        try (var client = Client.instant("--dialect " + dialect)) {
            JsonNode entry = client.chat("'max_tokens':1,'logprobs':true,'top_logprobs':3")
                    .at("/choices/0/logprobs/content/0");
            assertThat(entry.path("top_logprobs").size()).isEqualTo(alternatives);
            assertThat(entry.has("id")).isEqualTo(withIds);
        }
    }

    @Test
    void llamaGivesIdsWithProbabilitiesAfterSampling() throws Exception {
        try (var client = Client.instant("--dialect llama.cpp")) {
            String fields = "'max_tokens':1,'logprobs':true,'top_logprobs':1";
            JsonNode before = client.chat(fields).at("/choices/0/logprobs/content/0");
            JsonNode after = client.chat(fields + ",'post_sampling_probs':true").at("/choices/0/logprobs/content/0");
            assertThat(after.required("id")).isEqualTo(before.get("id"));
            assertThat(after.at("/top_probs/0/prob").asDouble()).isEqualTo(1);
        }
    }

    @Test
    void vllmCountsAndNamesTokensInEveryChunk() throws Exception {
        try (var client = Client.instant("--tokens-per-chunk 2")) {
            List<JsonNode> events = client.stream("'max_tokens':5,'return_token_ids':true,"
                    + "'stream_options':{'include_usage':true,'continuous_usage_stats':true}");
            assertThat(events)
                    .map(event -> event.at("/usage/completion_tokens").asInt())
                    .containsExactly(0, 2, 4, 5, 5);
            List<Integer> ids = events.stream()
                    .flatMap(event -> Client.ids(event.at("/choices/0/token_ids")).stream())
                    .toList();
            JsonNode text = client.post("/detokenize", "{'tokens':" + ids + "}").get("prompt");
            assertThat(text.asString()).isEqualTo(Client.textOf(events));
            assertThat(events.getFirst().get("prompt_token_ids"))
                    .isEqualTo(
                            client.post("/tokenize", Client.chatBody("'n':1")).required("tokens"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "vllm, vllm:prompt_tokens_total, vllm:generation_tokens_total",
        "llama.cpp, llamacpp:prompt_tokens_total, llamacpp:tokens_predicted_total",
        "sglang, sglang:prompt_tokens_total, sglang:generation_tokens_total"
    })
    void countsItsWork(String dialect, String promptSeries, String outputSeries) throws Exception {
        try (var client = Client.instant("--dialect " + dialect)) {
            client.chat("'max_tokens':3");
            client.stream("'max_tokens':4");
            assertThat(client.metric(promptSeries)).isEqualTo(24);
            assertThat(client.metric(outputSeries)).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'prompt':                                        | not valid JSON
            []                                                | must be a JSON object
            {}                                                | 'prompt' is required
            {'prompt':''}                                     | prompt is empty
            {'prompt':[1,-2]}                                 | 'prompt' must be from 0
            {'prompt':[1,null]}                               | list of token ids
            {'prompt':'a','max_tokens':'4'}                   | 'max_tokens' must be a whole number
            {'prompt':'a','max_tokens':99999999999999999999}  | out of range
            {'prompt':'a','max_tokens':64}                    | maximum context length is 64
            {'prompt':'a','temperature':-1}                   | must not be negative
            {'prompt':'a','prompt_logprobs':21}               | at most 20
            {'prompt':'a','prompt_logprobs':1,'stream':true}  | not available
            """)
    void refusesABadRequestByName(String body, String message) throws Exception {
        try (var client = Client.instant("--context-tokens 64")) {
            var response = client.send("/v1/completions", body);
            assertThat(response.statusCode()).isEqualTo(400);
            assertThat(response.body()).contains(message);
            assertThat(client.send("/v1/completions", "{'prompt':'a','max_tokens':63}")
                            .statusCode())
                    .isEqualTo(200);
        }
    }

    @Test
    void refusesABodyOverItsLimit() throws Exception {
        try (var client = Client.instant("")) {
            assertThat(client.send("/tokenize", " ".repeat((16 << 20) + 1)).statusCode())
                    .isEqualTo(413);
        }
    }

    @Test
    void demandsItsKeyExceptForHealth() throws Exception {
        try (var client = Client.instant("--api-key sesame")) {
            assertThat(client.get("/health").statusCode()).isEqualTo(200);
            assertThat(client.sendChat("'max_tokens':1").statusCode()).isEqualTo(401);
            assertThat(client.get("/v1/models", "Authorization", "Bearer barley")
                            .statusCode())
                    .isEqualTo(401);
            assertThat(client.get("/v1/models", "Authorization", "Bearer sesame")
                            .statusCode())
                    .isEqualTo(200);
        }
    }
}
