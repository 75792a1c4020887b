package dev.paceproof.load.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.run.Runs;
import java.net.URI;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RequestEncoderTest {
    private static final Wishes PLAIN = new Wishes(false, false, 0);
    private static final Server SERVER = Server.at(URI.create("http://127.0.0.1"), new TreeMap<>());

    private static RequestEncoder encoder(String dialect, RequestOptions options, Wishes wishes) {
        return new RequestEncoder(
                SERVER, new Capabilities(dialect, null, "m", null, true, true, true, false), options, wishes);
    }

    private static JsonNode body(RequestEncoder encoder) {
        String request = new String(encoder.encode(Prompt.of("say \"語\""), 7), UTF_8);
        String body = request.substring(request.indexOf("\r\n\r\n") + 4);
        assertThat(request).contains("Content-Length: " + body.getBytes(UTF_8).length + "\r\n");
        return Json.MAPPER.readTree(body);
    }

    private static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }

    private static RequestOptions completions(String extra) {
        SortedMap<String, JsonNode> fields = new TreeMap<>();
        json(extra).properties().forEach(field -> fields.put(field.getKey(), field.getValue()));
        return new RequestOptions(Api.COMPLETIONS, null, false, null, 0.5, 3, false, new TreeMap<>(), fields);
    }

    @Test
    void aChatRequestToAnUnknownServer() {
        assertThat(body(encoder("openai", Runs.CHAT, PLAIN)))
                .isEqualTo(json("{'model':'m','stream':true,'stream_options':{'include_usage':true},'temperature':0.0,"
                        + "'ignore_eos':true,'messages':[{'role':'user','content':'say \\'語\\''}],'max_tokens':7}"));
    }

    @Test
    void extraFieldsReplaceJoinOrRemove() {
        assertThat(body(encoder(
                        "vllm", completions("{'max_tokens':9,'seed':1,'cache_salt':null,'top_k':null}"), PLAIN)))
                .isEqualTo(json(
                        "{'model':'m','stream':false,'top_p':0.5,'prompt':'say \\'語\\'','max_tokens':9,'seed':1}"));
        assertThatThrownBy(() -> encoder("vllm", completions("{'n':2}"), PLAIN)).isInstanceOf(InputException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "sglang"})
    void theCacheIsSaltedByRequestOrWherePrefixesAreSharedByPhase(String dialect) {
        RequestEncoder fresh = encoder(dialect, Runs.CHAT, PLAIN);
        assertThat(body(fresh).path("cache_salt")).isNotEqualTo(body(fresh).path("cache_salt"));
        Wishes sharing = new Wishes(true, false, 0);
        RequestEncoder shared = encoder(dialect, Runs.CHAT, sharing);
        assertThat(body(shared).path("cache_salt").asString())
                .isEqualTo(body(shared).path("cache_salt").asString())
                .isNotEqualTo(body(encoder(dialect, Runs.CHAT, sharing))
                        .path("cache_salt")
                        .asString());
        assertThat(body(fresh).at("/stream_options/continuous_usage_stats").asBoolean())
                .isTrue();
    }

    @Test
    void llamaCppGetsItsCacheSwitchAndTheCheapWayToIds() {
        assertThat(body(encoder("llama_cpp", Runs.CHAT, new Wishes(false, true, 0)))
                        .toString())
                .contains("\"cache_prompt\":false", "\"top_logprobs\":1", "\"post_sampling_probs\":true");
        assertThat(body(encoder("llama_cpp", Runs.CHAT, new Wishes(true, true, 5)))
                        .toString())
                .contains("\"cache_prompt\":true", "\"top_logprobs\":5")
                .doesNotContain("post_sampling_probs");
    }

    @Test
    void vllmIsAskedForIdsAndCompletionsLogprobs() {
        assertThat(body(encoder("vllm", completions("{}"), new Wishes(false, true, 4)))
                        .toString())
                .contains("\"return_token_ids\":true", "\"logprobs\":4");
    }
}
