package dev.paceproof.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.simulator.language.Vocabulary;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class ServerSettingsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "vllm | 99 | maximum context length is 100 tokens. However, you requested 1 output tokens",
                "openai | 99 | However, you requested 101 tokens",
                "llama.cpp | 99 | exceeds the available context size (100 tokens)",
                "sglang --kv-pool-tokens 50 | 44 | Input length (45 tokens) exceeds the maximum allowed length (44 tokens)"
            })
    void refusesTheFirstPromptThatIsTooLong(String dialect, int longest, String words) throws Exception {
        try (var client = Client.instant("--realistic --context-tokens 100 --dialect " + dialect)) {
            String body = "{'max_tokens':1,'prompt':%s}";
            var refusal = client.send("/v1/completions", body.formatted(Collections.nCopies(longest + 1, 300)));

            assertThat(client.send("/v1/completions", body.formatted(Collections.nCopies(longest, 300)))
                            .statusCode())
                    .isEqualTo(200);
            assertThat(refusal.statusCode()).isEqualTo(400);
            assertThat(refusal.body()).contains(words);
        }
    }

    @Test
    void limitsLogprobs() throws Exception {
        try (var client = Client.instant("--max-logprobs 5")) {
            assertThat(client.chat("'logprobs':true,'top_logprobs':5").at("/choices/0/logprobs/content/0/top_logprobs"))
                    .hasSize(5);
            assertThat(client.sendChat("'logprobs':true,'top_logprobs':6").body())
                    .contains("sample logprobs of 6, which is greater than max allowed: 5");
            assertThat(client.sendChat("'prompt_logprobs':6").body()).contains("prompt logprobs of 6");
        }
    }

    @Test
    void aGrammarOfIdsScoresAGivenAnswer() throws Exception {
        String body = "{'prompt':'Once','n_probs':3,'temperature':0,'grammar':'root ::= <[300]> <[301]>'}";
        try (var llama = Client.instant("--dialect llama.cpp");
                var older = Client.instant("--dialect llama.cpp --no-token-grammar")) {
            JsonNode forced = llama.post("/completion", body).required("completion_probabilities");
            JsonNode free = llama.post("/completion", "{'prompt':'Once','n_probs':3,'n_predict':1}");

            assertThat(forced.valueStream().map(entry -> entry.get("id").asInt()))
                    .containsExactly(300, 301, Vocabulary.END);
            assertThat(forced.requiredAt("/0/top_logprobs"))
                    .isEqualTo(free.at("/completion_probabilities/0/top_logprobs"));
            assertThat(older.send("/completion", body).statusCode()).isEqualTo(400);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "vllm, /metrics, cache_dtype=\"fp8\"",
        "sglang, /server_info, dtype\":\"fp8\"",
        "llama.cpp, /props, top_k\":20"
    })
    void showsWhatItResolved(String dialect, String path, String setting) throws Exception {
        try (var client =
                Client.instant("--realistic --kv-cache-type fp8 --default-sampling top_k=20 --dialect " + dialect)) {
            assertThat(client.get(path).body()).contains(setting);
        }
    }

    @ParameterizedTest
    @CsvSource({"--slots 9, 200, true", "--hide-identity, 404, false"})
    void mayHideWhichEngineItIs(String flags, int status, boolean owned) throws Exception {
        try (var client = Client.instant(flags)) {
            assertThat(client.get("/version").statusCode()).isEqualTo(status);
            assertThat(client.get("/v1/models").body().contains("owned_by")).isEqualTo(owned);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"'return_token_ids':true", "'logprobs':true", "'cache_salt':'a'"})
    void idsAndSaltsCostTimeOnlyWhenAskedFor(String field) throws Exception {
        try (var client = Client.instant("--token-ids-ms 600000 --cache-salt-ms 600000")) {
            var costly = client.chatLater("'max_tokens':1," + field);

            assertThat(client.answer("'max_tokens':1")).isNotEmpty();
            assertThatThrownBy(() -> costly.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--fault ignore-top-p, --realistic",
        "--fault garbage-after-reasoning, --think",
        "--fault-cached any, --prefix-cache",
        "--realistic --kv-pool-tokens 99, --dialect sglang",
        "--realistic --default-sampling heat=1, repetition_penalty"
    })
    void refusesAFlagThatWouldDoNothing(String flags, String advice) {
        assertThatThrownBy(() -> Simulator.start(flags.split(" "))).hasMessageContaining(advice);
    }
}
