package dev.paceproof.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.simulator.dialects.Dialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class AnswersTest {
    private static final String LONG_ANSWER = "'max_tokens':200,'ignore_eos':true";

    @Test
    void everyLaunchAndDialectGivesTheSameGreedyAnswer() throws Exception {
        var answers = new HashSet<String>();
        for (Dialect dialect : Dialect.values()) {
            try (var client = Client.instant("--dialect " + dialect)) {
                answers.add(client.answer("'max_tokens':500"));
            }
        }
        assertThat(answers).singleElement().asString().matches("( [a-z]+[,.]?){8,}\\.");
    }

    @Test
    void samplingFollowsTheRequestsSeed() throws Exception {
        try (var first = Client.instant("");
                var second = Client.instant("")) {
            String fields = LONG_ANSWER + ",'temperature':1,'seed':";
            assertThat(first.answer(fields + 1))
                    .isEqualTo(second.answer(fields + 1))
                    .isNotEqualTo(second.answer(fields + 2))
                    .isNotEqualTo(second.answer(LONG_ANSWER));
        }
    }

    @Test
    void aLongAnswerDoesNotLoop() throws Exception {
        try (var client = Client.instant("")) {
            List<String> words =
                    List.of(client.answer("'max_tokens':2000,'ignore_eos':true").split(" "));
            assertThat(IntStream.range(4, words.size()).mapToObj(end -> words.subList(end - 4, end)))
                    .hasSizeGreaterThan(1_500)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aStopStringMaySpanTokens() throws Exception {
        try (var client = Client.instant("")) {
            String whole = client.answer(LONG_ANSWER);
            String fields = LONG_ANSWER + ",'stop':['never said','" + whole.substring(30, 45) + "']";
            List<JsonNode> events = client.stream(fields);
            assertThat(Client.textOf(events)).isEqualTo(whole.substring(0, 30)).isEqualTo(client.answer(fields));
            assertThat(events.getLast().at("/choices/0/finish_reason").asString())
                    .isEqualTo("stop");
        }
    }

    @Test
    void aSuppressedEndTokenStillRanksFirst() throws Exception {
        try (var client = Client.instant("")) {
            int length = client.chat("'max_tokens':500")
                    .at("/usage/completion_tokens")
                    .asInt();
            JsonNode entry = client.chat("'logprobs':true,'top_logprobs':2,'min_tokens':" + length)
                    .at("/choices/0/logprobs/content/" + (length - 1));
            assertThat(entry.at("/top_logprobs/0/token").asString()).isEqualTo("<|im_end|>");
            assertThat(entry.get("token")).isEqualTo(entry.at("/top_logprobs/1/token"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "q4"})
    void anotherLaunchScoresAnAnswerExactlyAsItWasGenerated(String rounding) throws Exception {
        Generated generated = generate("--rounding " + rounding, LONG_ANSWER);
        try (var vllm = Client.instant("--rounding " + rounding);
                var sglang = Client.instant("--dialect sglang --rounding " + rounding)) {
            JsonNode positions = promptLogprobs(vllm, generated);
            JsonNode meta = sglang.post(
                            "/generate",
                            "{'input_ids':" + generated.ids() + ",'return_logprob':true,'logprob_start_len':0,"
                                    + "'top_logprobs_num':2,'sampling_params':{'max_new_tokens':0}}")
                    .get("meta_info");
            assertThat(positions.get(0).isNull()).isTrue();
            assertThat(meta.at("/input_token_logprobs/0")).hasToString("[null,256,null]");
            assertThat(generated.entries()).hasSize(200);
            for (int i = 0; i < 200; i++) {
                int at = generated.promptLength() + i;
                JsonNode entry = generated.entries().get(i);
                assertThat(positions.at("/" + at + "/" + generated.ids().get(at) + "/logprob"))
                        .isEqualTo(entry.required("logprob"))
                        .isEqualTo(meta.at("/input_token_logprobs/" + at + "/0"));
                assertThat(meta.at("/input_top_logprobs/" + at + "/1/0"))
                        .isEqualTo(entry.requiredAt("/top_logprobs/1/logprob"));
            }
        }
    }

    @Test
    void llamaContinuesFromIdsAsChatDid() throws Exception {
        try (var client = Client.instant("--dialect llama.cpp")) {
            JsonNode chat = client.chat("'max_tokens':40,'ignore_eos':true,'logprobs':true,'top_logprobs':5");
            JsonNode template =
                    client.post("/apply-template", Client.chatBody("'n':1")).get("prompt");
            JsonNode prompt = client.post("/tokenize", "{'add_special':true,'content':" + template + "}");
            JsonNode continued = client.post(
                    "/completion",
                    "{'prompt':" + prompt.get("tokens")
                            + ",'n_predict':40,'n_probs':5,'return_tokens':true,'ignore_eos':true,'temperature':0}");
            assertThat(continued.required("completion_probabilities"))
                    .isEqualTo(chat.at("/choices/0/logprobs/content"));
            JsonNode text = client.post("/detokenize", "{'tokens':" + continued.get("tokens") + "}");
            assertThat(text.required("content")).isEqualTo(chat.at("/choices/0/message/content"));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 0", "honest, 0.048, 0.004", "kv4, 0.11, 0.035", "q4, 0.30, 0.35"})
    void roundingPresetsMatchARealModel(String preset, double notTheBest, double meanMargin) throws Exception {
        int length = 12_000;
        Generated generated = generate("--rounding " + preset, "'ignore_eos':true,'max_tokens':" + length);
        try (var baseline = Client.instant("")) {
            JsonNode positions = promptLogprobs(baseline, generated);
            double[] margins = IntStream.range(generated.promptLength(), positions.size())
                    .mapToDouble(at -> margin(positions.get(at), generated.ids().get(at)))
                    .toArray();
            assertThat((double) Arrays.stream(margins).filter(m -> m > 0).count() / length)
                    .isCloseTo(notTheBest, within(0.15 * notTheBest));
            assertThat(Arrays.stream(margins).sum() / length).isCloseTo(meanMargin, within(0.2 * meanMargin));
        }
    }

    @Test
    void theRoundingSeedPicksTheNoise() throws Exception {
        assertThat(generate("--rounding honest --rounding-seed 1", LONG_ANSWER).ids())
                .isNotEqualTo(generate("--rounding honest --rounding-seed 2", LONG_ANSWER)
                        .ids());
    }

    private record Generated(List<Integer> ids, int promptLength, JsonNode entries) {}

    private static Generated generate(String flags, String fields) throws Exception {
        try (var client = Client.instant(flags)) {
            JsonNode reply = client.chat(fields + ",'return_token_ids':true,'logprobs':true,'top_logprobs':2");
            var ids = new ArrayList<>(Client.ids(reply.get("prompt_token_ids")));
            int promptLength = ids.size();
            ids.addAll(Client.ids(reply.at("/choices/0/token_ids")));
            return new Generated(ids, promptLength, reply.at("/choices/0/logprobs/content"));
        }
    }

    private static JsonNode promptLogprobs(Client client, Generated generated) throws Exception {
        return client.post("/v1/completions", "{'prompt':" + generated.ids() + ",'max_tokens':1,'prompt_logprobs':2}")
                .at("/choices/0/prompt_logprobs");
    }

    /** Leaves out the end token, which was suppressed. */
    private static double margin(JsonNode position, int emitted) {
        double best = position.valueStream()
                .filter(token -> !token.get("decoded_token").asString().equals("<|im_end|>"))
                .mapToDouble(token -> token.get("logprob").asDouble())
                .max()
                .orElseThrow();
        return best - position.at("/" + emitted + "/logprob").asDouble();
    }
}
