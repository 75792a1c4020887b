package dev.paceproof.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class FaultsTest {
    private static final String FORTY = "'max_tokens':40,'ignore_eos':true,'return_token_ids':true";

    @Test
    void garbageAndLoopsKeepTheLengthAndChangeTheText() throws Exception {
        JsonNode garbage = choiceUnder("--fault garbage");
        assertThat(garbage.get("token_ids")).hasSize(40);
        assertThat(garbage.get("message")).isNotEqualTo(choiceUnder("").get("message"));
        assertThat(choiceUnder("--fault loop").at("/message/content").asString())
                .isEqualTo(" and so on again".repeat(10));
    }

    @ParameterizedTest
    @CsvSource({
        "'', 40, 40, length",
        "--fault empty, 0, 40, length",
        "--fault stop-early, 20, 20, stop",
        "--fault overstate, 20, 40, length"
    })
    void shortAnswersClaimWhatWasPlanted(String flags, int sent, int claimed, String finish) throws Exception {
        try (var client = Client.instant(flags)) {
            JsonNode reply = client.chat(FORTY);
            assertThat(reply.at("/choices/0/token_ids")).hasSize(sent);
            assertThat(reply.at("/usage/completion_tokens").asInt()).isEqualTo(claimed);
            assertThat(reply.at("/choices/0/finish_reason").asString()).isEqualTo(finish);
            String tokenize = "{'prompt':'" + Client.textOf(client.stream(FORTY)) + "'}";
            assertThat(client.post("/tokenize", tokenize).get("count").asInt()).isEqualTo(sent);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--fault-after 0, XXXXXX",
        "--fault-after 2, ..XXXX",
        "--fault-every 3, ..X..X",
        "--fault-min-tokens 5, ....XX",
        "--fault-after 1 --fault-every 2, ..X.X."
    })
    void hitsOnlyTheChosenRequests(String flags, String expected) throws Exception {
        try (var client = Client.instant("--fault error " + flags)) {
            var hits = new StringBuilder();
            for (int tokens = 1; tokens <= 6; tokens++) {
                hits.append(client.sendChat("'max_tokens':" + tokens).statusCode() == 500 ? 'X' : '.');
            }
            assertThat(hits).hasToString(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({"vllm, true, true", "sglang, true, true", "llama.cpp, true, false", "ollama, false, false"})
    void aStreamErrorLooksAsInItsEngine(String dialect, boolean errorEvent, boolean done) throws Exception {
        try (var client = Client.instant("--fault stream-error --slots 1 --dialect " + dialect)) {
            var response = client.sendChat(FORTY + ",'return_token_ids':false,'stream':true");
            assertThat(response.statusCode()).isEqualTo(200);
            assertThat(response.body()).contains("\"content\":\" ").doesNotContain("\"finish_reason\":\"");
            assertThat(response.body().contains("{\"error\":")).isEqualTo(errorEvent);
            assertThat(response.body().contains("[DONE]")).isEqualTo(done);
            assertThat(client.sendChat(FORTY).statusCode()).isEqualTo(500);
        }
    }

    @Test
    void aCrashBreaksTheStreamAndClosesTheServer() {
        try (var client = Client.instant("--fault crash")) {
            assertThatThrownBy(() -> client.stream(FORTY)).isInstanceOf(IOException.class);
            assertThatThrownBy(() -> client.get("/health")).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aHangLastsUntilTheServerCloses() throws Exception {
        try (var client = Client.instant("--fault hang");
                Stream<String> lines = client.openStream(FORTY)) {
            assertThat(lines.filter(line -> line.contains("token_ids\":[")).limit(20))
                    .hasSize(20);
            var reply = client.chatLater(FORTY);
            assertThatThrownBy(() -> reply.get(300, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            assertThat(client.get("/health").statusCode()).isEqualTo(200);
            client.stop().run();
            assertThatThrownBy(reply::get).hasCauseInstanceOf(IOException.class);
        }
    }

    @Test
    void aStallDelaysARightAnswer() throws Exception {
        try (var client = Client.instant("--fault stall --stall-ms 300")) {
            assertThat(client.chat(FORTY).at("/choices/0")).isEqualTo(choiceUnder(""));
            assertThat(client.metric("vllm:request_decode_time_seconds_sum")
                            + client.metric("vllm:request_prefill_time_seconds_sum"))
                    .isGreaterThanOrEqualTo(0.3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--fault never-start", "--start-delay-ms 600000"})
    void isUnavailableUntilItHasStarted(String flags) throws Exception {
        try (var client = Client.instant(flags)) {
            assertThat(client.get("/health").statusCode()).isEqualTo(503);
            assertThat(client.sendChat(FORTY).statusCode()).isEqualTo(503);
        }
    }

    @Test
    void aStartDelayPasses() throws Exception {
        try (var client = Client.instant("--start-delay-ms 50")) {
            Thread.sleep(60);
            assertThat(client.get("/health").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void exitAtStartLeavesNothingListening() {
        try (var client = Client.instant("--fault exit-at-start")) {
            assertThatThrownBy(() -> client.get("/health")).isInstanceOf(IOException.class);
        }
    }

    private static JsonNode choiceUnder(String flags) throws Exception {
        try (var client = Client.instant(flags)) {
            return client.chat(FORTY).at("/choices/0");
        }
    }
}
