package dev.paceproof.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class FeaturesTest {
    private static final String CHINESE = Answered.asking("讲个故事") + ",'max_tokens':60,'ignore_eos':true";
    private static final String SCHEMA =
            "{'type':'object','required':['name','age','tags'],'properties':{'name':{'type':'string'},"
                    + "'age':{'type':'integer'},'tags':{'type':'array','minItems':2,'items':{'type':'string'}}}}";
    private static final String AS_JSON =
            "'response_format':{'type':'json_schema','json_schema':{'schema':" + SCHEMA + "}}";
    private static final String TOOLS =
            "'tools':[{'function':{'name':'get_weather'}},{'function':{'name':'add_person','parameters':" + SCHEMA
                    + "}}]";

    @ParameterizedTest
    @CsvSource({
        "讲个故事, IsHan",
        "이야기, IsHangul",
        "Расскажи, IsCyrillic",
        "احك قصة, IsArabic",
        "कहानी, IsDevanagari",
        "Go 🎉, IsEmoji"
    })
    void answersInThePromptsScriptWithSeveralTokensACharacter(String question, String script) throws Exception {
        try (var client = Client.instant("--realistic")) {
            Answered answer = Answered.by(client, Answered.asking(question));

            assertThat(answer.content())
                    .matches("[\\p{" + script + "},.]{5,}")
                    .isEqualTo(Client.textOf(client.stream(Answered.asking(question))));
            assertThat(client.post("/detokenize", "{'tokens':" + answer.ids() + "}")
                            .get("prompt")
                            .asString())
                    .isEqualTo(answer.content() + "<|im_end|>");
            assertThat(answer.agreement(client, answer.ids())).isOne();
        }
    }

    @Test
    void llamaGivesOneEntryForEachWholeCharacter() throws Exception {
        try (var client = Client.instant("--realistic --dialect llama.cpp")) {
            List<JsonNode> events = client.stream(CHINESE + ",'logprobs':true");
            List<String> tokens = events.stream()
                    .flatMap(event -> event.at("/choices/0/logprobs/content").valueStream())
                    .map(entry -> entry.get("token").asString())
                    .toList();

            assertThat(tokens).hasSizeBetween(20, 30);
            assertThat(events).hasSize(tokens.size() + 2);
            assertThat(String.join("", tokens)).isEqualTo(Client.textOf(events));
        }
    }

    @Test
    void splitCharactersKeepTheirIds() throws Exception {
        Answered broken = Answered.by("--realistic --fault split-characters", CHINESE);

        assertThat(broken.ids()).isEqualTo(Answered.by("--realistic", CHINESE).ids());
        assertThat(broken.content()).matches("[\uFFFD,.]{20,}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--realistic", "--think 9", "--realistic --rounding 5"})
    void theModelFillsInJsonThatTheGrammarKeepsValid(String flags) throws Exception {
        var names = new HashSet<String>();
        for (int seed = 0; seed < 3; seed++) {
            JsonNode json = Client.JSON.readTree(Answered.by(flags, AS_JSON + ",'temperature':1.5,'seed':" + seed)
                    .content());
            assertThat(json.required("age").isInt()).isTrue();
            assertThat(json.required("tags")).hasSize(2);
            names.add(json.required("name").asString());
        }
        assertThat(names).hasSizeGreaterThan(1);
    }

    @Test
    void jsonThatEndsEarlyIsTheStartOfTheWhole() throws Exception {
        String broken =
                Answered.by("--realistic --fault json-ends-early", AS_JSON).content();

        assertThat(broken + "]}").isEqualTo(Answered.by("--realistic", AS_JSON).content());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "--realistic | Tell me the weather in Oslo. | 'auto' | get_weather | city",
                "--think 9 | Please use add_person now. | 'auto' | add_person | tags",
                "--think 9 --think-tags | Go. | {'function':{'name':'add_person'}} | add_person | tags"
            })
    void toolArgumentsAreStreamedUnlessTheyAreLost(
            String flags, String question, String choice, String name, String argument) throws Exception {
        String fields = Answered.asking(question) + "," + TOOLS + ",'tool_choice':" + choice;
        String path = "/tool_calls/0/function/arguments";
        try (var client = Client.instant(flags);
                var broken = Client.instant(flags + " --fault empty-arguments")) {
            List<JsonNode> events = client.stream(fields);

            assertThat(Client.joined(events, "/tool_calls/0/function/name")).isEqualTo(name);
            assertThat(events)
                    .filteredOn(event -> event.at("/choices/0/delta" + path).isString())
                    .hasSizeGreaterThan(5);
            assertThat(Client.JSON.readTree(Client.joined(events, path)).has(argument))
                    .isTrue();
            assertThat(client.chat(fields).at("/choices/0/message" + path).asString())
                    .isEqualTo(Client.joined(events, path));
            assertThat(events.getLast().at("/choices/0/finish_reason").asString())
                    .isEqualTo("tool_calls");
            assertThat(Client.joined(broken.stream(fields), path)).isEqualTo("{}");
        }
    }

    @Test
    void anOverrunSendsTheStopStringAndMore() throws Exception {
        String fields = Answered.asking("Repeat this exactly: a b STOP c d e f g") + ",'stop':'STOP'";

        assertThat(Answered.by("--realistic", fields).content()).isEqualTo("a b ");
        assertThat(Answered.by("--realistic --fault overrun-stop", fields).content())
                .isEqualTo("a b STOP c d e");
    }

    @ParameterizedTest
    @CsvSource({"any, .XX.", "extended, ..X."})
    void aCacheFaultGoesByTheHit(String hit, String expected) throws Exception {
        String shared = "some shared words ".repeat(20);
        var wrong = new StringBuilder();
        var cached = new ArrayList<Integer>();
        try (var client = Client.instant("--realistic --prefix-cache --fault wrong-context --fault-cached " + hit)) {
            for (String question : List.of(shared, shared, shared + "and more", "Other " + shared)) {
                Answered answer = Answered.by(client, Answered.asking(question));
                wrong.append(
                        answer.ids()
                                        .equals(Answered.by("--realistic", Answered.asking(question))
                                                .ids())
                                ? '.'
                                : 'X');
                cached.add(answer.cachedTokens());
            }
        }
        assertThat(wrong).hasToString(expected);
        assertThat(cached).containsExactly(0, 64, 48, 0);
    }

    @Test
    void aLongPromptKeepsItsSkillUnlessTheFaultReachesIt() throws Exception {
        String question = "The door code is 417.%s What is the door code?";
        String far = Answered.asking(question.formatted(" filler".repeat(5000)));
        String flags = "--realistic --fault wrong-context --fault-min-prompt 2049";

        assertThat(Answered.by("--realistic", far).content()).isEqualTo("It is 417.");
        assertThat(Answered.by(flags, Answered.asking(question.formatted(""))).content())
                .isEqualTo("It is 417.");
        assertThat(Answered.by(flags, far).content()).doesNotContain("417");
    }

    @Test
    void aLateFaultSparesTheStartOfAnAnswer() throws Exception {
        String fields = "'max_tokens':60,'ignore_eos':true";
        List<Integer> honest = Answered.by("--realistic", fields).ids();

        assertThat(Answered.by("--realistic --fault wrong-context --fault-from-token 50", fields)
                        .ids())
                .isNotEqualTo(honest)
                .startsWith(honest.subList(0, 50).toArray(Integer[]::new));
    }

    @Test
    void aBatchFaultNeedsAPromptOfAnotherLengthBesideIt() throws Exception {
        String longer = Answered.asking("word ".repeat(200)) + ",'max_tokens':4";
        List<Integer> honest = Answered.by("--realistic", longer).ids();
        try (var client = Client.paced("--realistic --fault wrong-context --fault-length-ratio 8")) {
            assertThat(Answered.by(client, longer).ids()).isEqualTo(honest);
            try (Stream<String> running = client.openStream("'max_tokens':100000,'ignore_eos':true")) {
                assertThat(running.findFirst()).isPresent();
                assertThat(Answered.by(client, longer).ids()).isNotEqualTo(honest);
            }
        }
    }
}
