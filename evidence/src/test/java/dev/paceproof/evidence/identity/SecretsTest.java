package dev.paceproof.evidence.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.spec.Workload;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SecretsTest {
    private static final String KEY = "s3cr3t-Value9";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HF_TOKEN",
                "HF_TOKEN_2",
                "HUGGING_FACE_HUB_TOKEN",
                "OPENAI_API_KEY",
                "API_KEY_STAGING",
                "AWS_SECRET_ACCESS_KEY",
                "AWS_SESSION_TOKEN",
                "PGPASSWORD",
                "MYSQL_PWD",
                "Authorization",
                "Proxy-Authorization",
                "Cookie",
                "x-api-key",
                "apiKey",
                "clientSecret",
                "Ocp-Apim-Subscription-Key",
                "token",
                "SLACK_BOT_TOKEN"
            })
    void masksByName(String name) {
        assertThat(Secrets.maskEnvironment(Map.of(name, KEY))).containsEntry(name, Secrets.MASK);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MAX_NUM_BATCHED_TOKENS",
                "TOKENIZERS_PARALLELISM",
                "max-tokens",
                "tokenizer",
                "PWD",
                "eos-token",
                "stop_token_ids",
                "num-speculative-tokens",
                "api-key-file",
                "HF_TOKEN_PATH",
                "SSH_AUTH_SOCK",
                "prompt_cache_key",
                "KEYBOARD",
                "GIT_AUTHOR_NAME",
                "MONKEY",
                "token-embedding-type",
                "no-auth",
                "BYPASS"
            })
    void keepsWhatOnlyLooksSecret(String name) {
        List<String> command = List.of("engine", "--" + name, "8192", "--" + name + "=8192", name + "=8192");

        assertThat(Secrets.maskEnvironment(Map.of(name, "8192"))).containsEntry(name, "8192");
        assertThat(Secrets.maskArguments(command)).isEqualTo(command);
    }

    /** Arguments are separated by a bar, and % stands where the secret is. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "vllm|--api-key|%|--port|1",
                "vllm|--api-key|%|%|--port|1",
                "vllm|--api-key=%",
                "x|-hft|%|model",
                "env|HF_TOKEN=%|engine",
                "docker|run|-e|HF_TOKEN=%|registry/auth:latest",
                "x|-H|Authorization: %",
                "sh|-c|HF_TOKEN=% exec engine",
                "sh|-c|engine --api-key % --max-tokens 5",
                "sh|-c|engine --hf-token='%';true",
                "sh|-c|curl -H \"Authorization: %\" x",
                "ssh|box|HF_TOKEN=% engine --port 1",
                "x|https://%@host/v1",
                "x|http://host/v1?model=a&api_key=%&n=1",
                "x|--config|{\"api_key\": \"%\", \"max_tokens\": 5}",
                "sh|-c|x --config \"{\\\"token\\\":\\\"%\\\"}\"",
                "sh|-c|x --verbose --api-key %",
                "x|--env=HF_TOKEN=%"
            })
    void masksArgumentsAndNothingAroundThem(String template) {
        assertThat(Secrets.maskArguments(split(template.replace("%", KEY))))
                .isEqualTo(split(template.replace("%", Secrets.MASK)));
    }

    @Test
    void masksValuesWithSpacesWhole() {
        assertThat(Secrets.maskArguments(
                        split("x|PGPASSWORD=two words|Cookie: a=b; c=d|-c|x --password 'two words' y")))
                .isEqualTo(split("x|PGPASSWORD=REDACTED|Cookie: REDACTED|-c|x --password 'REDACTED' y"));
    }

    @Test
    void masksByShapeUnderAnyName() {
        Map<String, String> environment = Map.of(
                "A",
                "hf_" + "a".repeat(34),
                "B",
                "sk-" + "b".repeat(24),
                "C",
                "postgres://me:p@ss@db/x",
                "D",
                "task-" + "d".repeat(24));

        assertThat(Secrets.maskEnvironment(environment).values())
                .containsExactly("REDACTED", "REDACTED", "postgres://REDACTED@db/x", environment.get("D"));
    }

    @Test
    void keepsSwitchesAndReferences() {
        List<String> command =
                split("env|HF_HUB_DISABLE_IMPLICIT_TOKEN=1|sh|-c|engine --api-key \"$MY_KEY\"|--auth|--port");

        assertThat(Secrets.maskArguments(command)).isEqualTo(command);
    }

    @Test
    void masksAWorkloadAndScrubsItsSecretsFromMessages() {
        JsonNode nested = Json.MAPPER.readTree("{\"logins\": [{\"password\": \"body-secret\"}], \"max_tokens\": 5}");
        RequestOptions request = new RequestOptions(
                RequestOptions.Api.CHAT,
                null,
                true,
                null,
                null,
                null,
                true,
                new TreeMap<>(Map.of("Authorization", "Bearer " + KEY, "X-Team", "blue")),
                new TreeMap<>(Map.of("extra", nested)));
        Workload workload = new Workload(null, null, null, request, null, 1);
        Side side = new Side(
                "a",
                new SideSource.Url("http://me:url-secret@host"),
                List.of(),
                new TreeMap<>(),
                List.of(),
                "/",
                List.of(),
                List.of(),
                null,
                1,
                null);

        assertThat(Json.pretty(List.of(Secrets.mask(side), Secrets.mask(workload))))
                .doesNotContain(KEY, "body-secret", "url-secret")
                .contains("blue", "\"max_tokens\" : 5", "http://REDACTED@host");
        assertThat(Secrets.of(List.of(side), workload).scrub("401 for " + KEY + ", body-secret and url-secret on blue"))
                .isEqualTo("401 for REDACTED, REDACTED and REDACTED on blue");
    }

    @Test
    void scrubsEachKeyOfAListAndShortOnesOnlyAsWords() {
        Secrets secrets = Secrets.ofProcess(split("x|--api-key|first-key-1,test"), Map.of());

        assertThat(secrets.scrub("first-key-1 test latest")).isEqualTo("REDACTED REDACTED latest");
    }

    @Property(tries = 300, seed = "7")
    void noKeySurvivesAndMaskingTwiceChangesNothing(@ForAll @StringLength(max = 30) String noise) {
        List<String> masked = Secrets.maskArguments(List.of("x", noise, "--port", "1", "--api-key", KEY + noise));

        assertThat(String.join(" ", masked)).doesNotContain(KEY);
        assertThat(Secrets.maskArguments(masked)).isEqualTo(masked);
    }

    private static List<String> split(String barred) {
        return List.of(barred.split("\\|", -1));
    }
}
