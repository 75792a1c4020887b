package dev.paceproof.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.simulator.language.Vocabulary;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class ThinkingTest {
    private static final String SUM = Answered.asking("What is 20 + 3?");
    private static final String OFF = "'chat_template_kwargs':{'enable_thinking':false}";

    @ParameterizedTest
    @CsvSource({
        "vllm, reasoning",
        "sglang, reasoning_content",
        "llama.cpp, reasoning_content",
        "ollama, reasoning",
        "vllm --think-opened, reasoning"
    })
    void reasonsInItsDialectsFieldAndThenAnswers(String dialect, String field) throws Exception {
        try (var client = Client.instant("--think 12 --dialect " + dialect)) {
            JsonNode message = client.chat(SUM).at("/choices/0/message");
            List<JsonNode> events = client.stream(SUM);

            assertThat(message.required(field).asString())
                    .matches("( [a-z]+|[,.]){12}")
                    .isEqualTo(Client.joined(events, "/" + field));
            assertThat(message.required("content").asString()).isEqualTo("23").isEqualTo(Client.textOf(events));
        }
    }

    @ParameterizedTest
    @CsvSource({"--think-tags, <think>", "--think-tags --think-opened, ''"})
    void withoutAParserTheMarksStayInTheText(String flags, String opening) throws Exception {
        assertThat(Answered.by("--think 12 " + flags, SUM).content()).matches(opening + "( [a-z]+|[,.]){12}</think>23");
    }

    @Test
    void aRequestSwitchesThinkingOffWhereTheTemplateAllows() throws Exception {
        assertThat(Answered.by("--think 12", SUM + "," + OFF).ids()).hasSize(2);
        assertThat(Answered.by("--think 12", SUM + ",'reasoning_effort':'none'").ids())
                .hasSize(2);
        assertThat(Answered.by("--think 12 --think-always", SUM + "," + OFF).ids())
                .hasSize(16);
    }

    @Test
    void sglangKeepsTheIdsOfBothMarksAndLlamaDropsTheClosingOne() throws Exception {
        try (var sglang = Client.instant("--think 12 --dialect sglang");
                var llama = Client.instant("--think 12 --dialect llama.cpp")) {
            JsonNode last =
                    sglang.stream(SUM + ",'return_output_ids_in_sglext':true").getLast();
            List<Integer> ids = Client.ids(last.requiredAt("/sglext/output_ids/0"));
            List<Integer> llamaIds = llama.stream(SUM + ",'logprobs':true").stream()
                    .flatMap(event -> event.at("/choices/0/logprobs/content").valueStream())
                    .map(entry -> entry.required("id").asInt())
                    .toList();

            assertThat(last.required("choices")).isEmpty();
            assertThat(ids).hasSize(16).startsWith(Vocabulary.THINK).contains(Vocabulary.THINK_END);
            assertThat(llamaIds)
                    .isEqualTo(ids.stream()
                            .filter(id -> id != Vocabulary.THINK_END)
                            .toList());
        }
    }

    @Test
    void scoringAgreesOnlyAcrossTheMarks() throws Exception {
        try (var client = Client.instant("--think 12")) {
            Answered answer = Answered.by(client, "'max_tokens':200");

            assertThat(answer.agreement(client, answer.ids())).isOne();
            assertThat(answer.agreement(
                            client,
                            answer.ids().stream()
                                    .filter(id -> id != Vocabulary.THINK_END)
                                    .toList()))
                    .isLessThan(0.5);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                OFF,
                "'reasoning_effort':'low'",
                "'response_format':{'type':'json_object'}",
                "'tools':[{'function':{'name':'now'}}]"
            })
    void theTokenizeRouteRendersWhatChatDoes(String option) throws Exception {
        try (var client = Client.instant("--think 3")) {
            assertThat(Client.ids(
                            client.post("/tokenize", Client.chatBody(option)).required("tokens")))
                    .isEqualTo(Answered.by(client, option).promptIds())
                    .isNotEqualTo(Answered.by(client, "'n':1").promptIds());
        }
    }

    @Test
    void garbageAfterTheReasoningSparesTheReasoning() throws Exception {
        String fields = SUM + ",'max_tokens':30";
        Answered broken = Answered.by("--think 12 --fault garbage-after-reasoning", fields);

        assertThat(broken.ids().subList(0, 14))
                .isEqualTo(Answered.by("--think 12", fields).ids().subList(0, 14));
        assertThat(broken.content()).matches("( [a-z]+){16}");
    }

    @ParameterizedTest
    @CsvSource({"--slots 9, 1, 1", "--fault quantize-cache, 0.87, 0.93", "--fault quantize, 0.68, 0.78"})
    void damageShowsInTheReasoning(String flags, double least, double most) throws Exception {
        Answered answer = Answered.by("--think 5000 " + flags, "'max_tokens':3000");
        try (var baseline = Client.instant("--think 5000")) {
            assertThat(answer.agreement(baseline, answer.ids())).isBetween(least, most);
        }
    }
}
