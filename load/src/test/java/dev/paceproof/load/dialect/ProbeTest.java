package dev.paceproof.load.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.dialects.sglang.SglangDialect;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.load.http.FakeServer;
import dev.paceproof.load.http.ReplyTimeoutException;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.run.Runs;
import dev.paceproof.load.stream.Events;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ProbeTest {
    private static final String WITH_LOGPROBS = Events.choice(
                    "'delta':{'content':'a'},'logprobs':{'content':[{'token':'a','logprob':-1,'top_logprobs':[{'token':'a','logprob':-1}]}]}",
                    "")
            + Events.ending(1);

    static FakeServer serving(Map<String, String> routes) throws IOException {
        return new FakeServer(call -> call.reply(
                routes.containsKey(call.path()) ? 200 : 404,
                routes.getOrDefault(call.path(), "").replace('\'', '"')));
    }

    private static Capabilities probe(Server server) throws IOException, InterruptedException {
        return Probe.capabilities(server, null, Runs.CHAT, Duration.ofSeconds(30));
    }

    private static void assertFoundWithoutGenerating(Map<String, String> routes, Capabilities expected)
            throws Exception {
        try (FakeServer fake = serving(routes)) {
            assertThat(probe(fake.client())).isEqualTo(expected);
            assertThat(fake.calls).noneMatch(call -> call.path().endsWith("completions"));
        }
    }

    @Test
    void knowsEachEngineByItsRoutes() throws Exception {
        assertFoundWithoutGenerating(
                Map.of(
                        "/v1/models",
                        "{'data':[{'id':'m','owned_by':'vllm','max_model_len':4096}]}",
                        "/version",
                        "{'version':'0.32.0'}",
                        "/tokenize",
                        "{'tokens':[1]}"),
                new Capabilities("vllm", "0.32.0", "m", 4096, true, true, true, false));
        assertFoundWithoutGenerating(
                Map.of(
                        "/v1/models",
                        "{'data':[{'id':'m','owned_by':'paceproof-simulator','max_model_len':64}]}",
                        "/version",
                        "{'version':'sim'}"),
                new Capabilities("vllm", "sim", "m", 64, false, true, true, true));
        assertFoundWithoutGenerating(
                Map.of(
                        "/v1/models",
                        "{'data':[{'id':'m','owned_by':'sglang','max_model_len':4096}]}",
                        "/get_server_info",
                        "{'version':'0.4.9'}",
                        "/v1/tokenize",
                        "{'tokens':[1]}"),
                new Capabilities("sglang", "0.4.9", "m", 4096, true, false, true, false, new SglangDialect().traits()));
        assertFoundWithoutGenerating(
                Map.of(
                        "/v1/models",
                        "{'data':[{'id':'m.gguf'}]}",
                        "/tokenize",
                        "{'tokens':[1]}",
                        "/props",
                        "{'build_info':'b9','default_generation_settings':{'n_ctx':512}}"),
                new Capabilities("llama_cpp", "b9", "m.gguf", 512, true, true, true, false));
        assertFoundWithoutGenerating(
                Map.of("/v1/models", "{'data':[{'id':'m:latest'}]}", "/api/version", "{'version':'0.9.0'}"),
                new Capabilities("ollama", "0.9.0", "m:latest", null, false, false, false, false));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "{}", "<html>", "{\"status\":\"ok\",\"version\":\"1.0\",\"tokens\":7}", "{\"data\":[5]}"})
    void isNotFooledByAServerThatAnswersEverything(String body) throws Exception {
        try (FakeServer fake = new FakeServer(call -> call.reply(200, body))) {
            assertThat(probe(fake.client()))
                    .isEqualTo(new Capabilities("openai", null, Probe.UNNAMED_MODEL, null, false, false, false, false));
        }
    }

    @Test
    void doesNotWaitForAServerThatStreamsForEverOnEveryPath() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            call.write(FakeServer.STREAM_HEAD);
            while (true) {
                call.write(FakeServer.chunk(Events.content("a")));
                Thread.sleep(20);
            }
        })) {
            assertThat(Probe.capabilities(fake.client(), "mine", Runs.CHAT, Duration.ofHours(1))
                            .model())
                    .isEqualTo("mine");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', true, 1",
        "ignore_eos, true, 2",
        "ignore_eos, false, 4",
        "stream_options, false, 6",
        "logprobs ignore_eos stream_options, false, 6"
    })
    void leavesOutOnlyWhatAStrictServerRefuses(String unknown, boolean namesTheField, int generations)
            throws Exception {
        List<String> refused = List.of(unknown.split(" "));
        try (FakeServer fake = new FakeServer(call -> {
            if (!call.path().equals("/v1/chat/completions")) {
                call.socket().close();
            } else if (refused.stream().anyMatch(call.json()::has)) {
                call.reply(400, "unknown field " + (namesTheField ? unknown : ""));
            } else {
                call.stream(call.json().has("logprobs") ? WITH_LOGPROBS : Events.answer(1));
            }
        })) {
            Server server = fake.client();
            assertThat(probe(server).logprobs()).isEqualTo(!refused.contains("logprobs"));
            assertThat(fake.calls)
                    .filteredOn(call -> call.path().endsWith("completions"))
                    .hasSize(generations);
            assertThat(Runs.of(server).run(1, 1).getFirst().error()).isNull();
            for (String field : List.of("ignore_eos", "stream_options")) {
                assertThat(fake.calls.getLast().json().has(field)).isEqualTo(!refused.contains(field));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKnownEngineWhoseBuildsDifferIsSentASaltOnlyIfItTakesOne(boolean takesSalt) throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            if (call.path().equals("/v1/models")) {
                call.reply(200, "{\"data\":[{\"id\":\"m\",\"owned_by\":\"tensorrt_llm\"}]}");
            } else if (!call.path().equals("/v1/chat/completions")) {
                call.reply(404, "");
            } else if (!takesSalt && call.json().has("cache_salt")) {
                call.reply(400, "{\"error\":\"[{'type': 'extra_forbidden', 'loc': ('body', 'cache_salt')}]\"}");
            } else {
                call.stream(WITH_LOGPROBS);
            }
        })) {
            Server server = fake.client();
            Capabilities engine = probe(server);
            byte[] request = new RequestEncoder(server, engine, Runs.CHAT, new Wishes(false, true, 0))
                    .encode(Prompt.of("Hi"), 1);

            assertThat(engine.dialect()).isEqualTo("tensorrt_llm");
            assertThat(engine.logprobs()).isTrue();
            assertThat(new String(request, UTF_8).contains("cache_salt")).isEqualTo(takesSalt);
            assertThat(new String(request, UTF_8)).contains("ignore_eos").doesNotContain("return_token_ids");
        }
    }

    @Test
    void usesTheNewerLengthFieldWhereTheServerAsksForIt() throws Exception {
        try (FakeServer fake = new FakeServer(call -> {
            if (call.body().contains("\"max_tokens\"")) {
                call.reply(400, "max_tokens is not supported; use max_completion_tokens");
            } else {
                call.stream(Events.answer(1));
            }
        })) {
            Server server = fake.client();
            probe(server);
            Runs.of(server).run(1, 1);
            assertThat(fake.calls.getLast().body()).contains("\"max_completion_tokens\":20", "ignore_eos");
        }
    }

    @Test
    void learnsNothingFromAServerThatRefusesEveryRequest() throws Exception {
        try (FakeServer fake = new FakeServer(call -> call.reply(400, "no such model"))) {
            Server server = fake.client();
            probe(server);
            assertThat(server.refuses("ignore_eos")).isFalse();
        }
    }

    @Test
    void aServerThatIsLoadingOrSilentIsAnError() throws Exception {
        try (FakeServer loading =
                        new FakeServer(call -> call.reply(503, "{\"error\":{\"message\":\"Loading model\"}}"));
                FakeServer silent = new FakeServer(call -> {})) {
            assertThatThrownBy(() -> probe(loading.client())).hasMessageContainingAll("not ready", "Loading model");
            assertThatThrownBy(() -> Probe.capabilities(silent.client(), null, Runs.CHAT, Duration.ofMillis(50)))
                    .isInstanceOf(ReplyTimeoutException.class);
        }
    }
}
