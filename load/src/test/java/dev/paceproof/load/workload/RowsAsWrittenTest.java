package dev.paceproof.load.workload;

import static dev.paceproof.load.workload.Replayed.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.load.dataset.TestDatasets;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.preset.Presets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class RowsAsWrittenTest {
    private static final String TOOLS =
            "[{'type':'function','function':{'name':'lamp','parameters':{'type':'object'}}}]";
    private static final String HISTORY = """
            [{'role':'system','content':'Run it.'},
             {'role':'user','content':[{'type':'text','text':'Look.'},{'type':'image_url','image_url':{'url':'data:image/png;base64,AA==','detail':'auto'}}]},
             {'role':'assistant','tool_calls':[{'id':'c1','type':'function','function':{'name':'lamp','arguments':'{}'}}]},
             {'role':'tool','content':'on','tool_call_id':'c1'}]""";
    private static final String REQUEST = "'messages':" + HISTORY + ",'tools':" + TOOLS + """
            ,'tool_choice':{'type':'function','function':{'name':'lamp'}},'temperature':0.3,'top_p':0.9,'reasoning_effort':'low','max_tokens':77,
            'response_format':{'type':'json_schema','json_schema':{'name':'a','schema':{'type':'object'}}}""";

    @TempDir
    Path folder;

    private Prompts file(String name, String text, String options) throws IOException {
        return TestDatasets.of(Files.writeString(folder.resolve(name), text.replace('\'', '"')), null, options);
    }

    private Replayed sent(String rows) throws IOException {
        return Replayed.of(file("rows.jsonl", rows, "{'shuffle': false}"), Replayed.WHOLE);
    }

    static Stream<String> spellings() {
        return Stream.of(
                "{" + REQUEST + "}",
                "{'custom_id':'1','method':'POST','url':'/v1/chat/completions','body':{" + REQUEST + "}}",
                "{'payload':{" + REQUEST + "}}",
                """
                {'url':'/v1/responses','body':{'instructions':'Run it.','input':[
                  {'role':'user','content':[{'type':'input_text','text':'Look.'},{'type':'input_image','image_url':'data:image/png;base64,AA=='}]},
                  {'type':'function_call','call_id':'c1','name':'lamp','arguments':'{}'},{'type':'function_call_output','call_id':'c1','output':'on'}],
                 'tools':[{'type':'function','name':'lamp','parameters':{'type':'object'}}],'tool_choice':{'type':'function','name':'lamp'},
                 'temperature':0.3,'top_p':0.9,'reasoning':{'effort':'low'},'max_output_tokens':77,
                 'text':{'format':{'type':'json_schema','name':'a','schema':{'type':'object'}}}}}""");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void aRequestIsSentWholeAndEndsAsItWould(String row) throws IOException {
        Replayed sent = sent(row);
        assertThat(sent.body()).isEqualTo(json("{" + REQUEST + "}"));
        assertThat(sent.notes()).isEmpty();
    }

    @Test
    void aPlainRowIsStillHeldToItsLength() throws IOException {
        assertThat(sent("{'prompt':'a','max_tokens':5,'seed':3}").body())
                .isEqualTo(
                        json(
                                "{'messages':[{'role':'user','content':'a'}],'max_tokens':5,'seed':3,'temperature':0.0,'ignore_eos':true}"));
        assertThat(sent("{'prompt':'a','max_tokens':4096}").notes()).contains("1 row", "--no-fixed-length");
        assertThat(sent("{'prompt':'a','stop':'\\n'}").body().toString())
                .contains("\"stop\":\"\\n\"")
                .doesNotContain("ignore_eos");
    }

    @Test
    void aFlagOverridesARowAndSaysSo() throws IOException {
        Prompts prompts = file(
                "rows.jsonl",
                "{'prompt':'a','temperature':1,'stop':['.']}",
                "{'overridden':['temperature'],'hold_length':true}");
        Replayed sent = Replayed.of(prompts, Replayed.WHOLE);
        assertThat(sent.body().toString()).contains("\"temperature\":0.0", "\"ignore_eos\":true", "\"stop\"");
        assertThat(sent.notes()).contains("replaced the temperature of 1 row");
        assertThat(prompts.facts().sampled()).isFalse();
    }

    @Test
    void aGreedyRepeatLosesOnlyItsTemperature() throws IOException {
        Prompts prompts = file("rows.jsonl", "{'prompt':'a','temperature':1,'stop':['.']}", "{}");
        assertThat(prompts.facts().sampled()).isTrue();
        assertThat(Replayed.planner(prompts, Traffic.closed(1, 1))
                        .repeated(1, 1)
                        .next()
                        .prompt()
                        .fields()
                        .body())
                .containsOnlyKeys("stop");
    }

    @Test
    void whatIsLeftOutIsNamedOnceWithACountAndASecretIsNeverSent() throws IOException {
        Replayed sent = sent("""
                {'id':1,'seed':'a topic','messages':[{'role':'user','content':'a'},{'role':'assistant','content':'b','weight':1}]}
                {'id':2,'body':{'model':'other','n':2,'api_key':'sk-123456789','mirostat':1,'messages':[{'role':'user','content':'c'}]}}
                {'conversations':[]}""");
        assertThat(sent.bodies().toString())
                .contains("\"mirostat\":1")
                .doesNotContain("sk-1", "other", "\"n\"", "weight", "topic");
        assertThat(sent.notes())
                .containsOnlyOnce("\"id\" (2 rows)")
                .contains(
                        "\"seed\" (1 row)",
                        "\"api_key\" (1 row)",
                        "\"n\" (1 row)",
                        "weight in a message",
                        "recorded answer at the end of 1 row",
                        "no user turn in 1 row");
    }

    @Test
    void aTableHoldsNumbersAndListsAsText() throws IOException {
        Path table = Files.writeString(
                folder.resolve("a.csv"),
                "Context;Question;Temperature;Top P;Stop\nThe sky.;Why?;0,7;0.9;\"[\"\"x\"\"]\"\n");
        assertThat(Replayed.of(TestDatasets.of(table, null, "{}"), Replayed.WHOLE)
                        .body())
                .isEqualTo(
                        json(
                                "{'messages':[{'role':'user','content':'The sky.\\n\\nWhy?'}],'temperature':0.7,'top_p':0.9,'stop':['x'],'max_tokens':8}"));
    }

    @Test
    void aFileOnThisHostIsReadOnlyWhenThatIsAskedFor() throws IOException {
        Files.writeString(folder.resolve("a.png"), "xPNG");
        String row = "{'prompt':'a','image_files':['a.png']}";
        assertThat(sent(row).notes()).contains("--embed-images");
        Prompts embedding = file("rows.jsonl", row, "{'embed_images':true}");
        assertThat(Replayed.of(embedding, Replayed.WHOLE)
                        .body()
                        .at("/messages/0/content/1/image_url/url")
                        .asString())
                .isEqualTo("data:image/png;base64,eFBORw==");
        assertThat(embedding.facts().media()).isTrue();
    }

    @Test
    void aRunOfTheFirstReleaseGoesOnWithTextAlone() throws IOException {
        Prompts old = file("rows.jsonl", "{'context':'x','question':'a','tools':" + TOOLS + ",'temperature':1}", "{}")
                .with(null);
        assertThat(Replayed.of(old, Traffic.closed(1, 1)).requests())
                .extracting(PlannedRequest::prompt)
                .containsExactly(Prompt.of("a"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Timestamp,Model,Request tokens,Response tokens | 10,GPT-4,60,7 | 13,GPT-4,60,7 | 3000 | ",
                "arrived_at,num_prefill_tokens,num_decode_tokens | 0.0,60,7 | 3.0,60,7 | 3000 | ",
                "timestamp_us,input_length,output_length | 0,60,7 | 3000000,60,7 | 3000 | ",
                "timestamp,input_length,output_length | 0,60,7 | 3000,60,7 | 3000 | ",
                "timestamp,input_length,output_length | 1767225600,60,7 | 1767225603,60,7 | 3000 | seconds since 1970",
                "timestamp,input_length,output_length | 1767225600000000,60,7 | 1767225603000000,60,7 | 3000 | microseconds",
                "timestamp,input_length,output_length | 0.5,60,7 | 3.5,60,7 | 3 | --time-unit s"
            })
    void aUnitComesFromTheFormatOrTheDataOrIsDoubted(String header, String first, String last, long spanMs, String note)
            throws IOException {
        Replayed sent = Replayed.of(file("a.csv", header + "\n" + first + "\n" + last, "{}"), Replayed.TRACE);
        assertThat(sent.requests()).extracting(PlannedRequest::arrivalUs).containsExactly(0L, spanMs * 1000);
        assertThat(sent.requests()).extracting(PlannedRequest::maxTokens).containsOnly(7);
        assertThat(sent.notes()
                        .lines()
                        .filter(line -> line.contains("timestamps"))
                        .toList())
                .hasSize(note == null ? 0 : 1)
                .allMatch(line -> line.contains(note));
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 64, 256})
    void promptsShareAsManyTokensAsTheirBlocksHave(int blockTokens) throws IOException {
        String row = "{'parent_chat_id':-1,'timestamp':%s,'input_length':" + 5 * blockTokens + ",'hash_ids':%s}\n";
        Replayed sent = Replayed.of(
                file(
                        "a.jsonl",
                        row.formatted(0.125, "[1,2,3,4,5]")
                                + row.formatted(1.125, "[1,2,6,7,8]")
                                + row.formatted(2.125, "[1,2,3,4,9]"),
                        "{}"),
                Replayed.TRACE);
        List<String[]> words = sent.requests().stream()
                .map(request -> request.prompt().text().split(" ", -1))
                .toList();
        assertThat(Arrays.mismatch(words.get(0), words.get(1))).isBetween(2 * blockTokens, 2 * blockTokens + 2);
        assertThat(Arrays.mismatch(words.get(0), words.get(2))).isBetween(4 * blockTokens, 4 * blockTokens + 2);
        assertThat(sent.requests().getLast().arrivalUs()).isEqualTo(2_000_000);
    }

    @Test
    void aSharedPrefixKeepsTheCacheOnAndARepeatDoesNotProfitFromIt() throws IOException {
        String rows = "{'system':'Be brief.','prompt':'a'}\n{'system':'Be brief.','prompt':'b'}";
        Replayed sent = Replayed.of(file("a.jsonl", rows, "{}"), Traffic.closed(5, 1));
        assertThat(sent.sharesPrefixes()).isTrue();
        assertThat(sent.notes()).contains("--no-prefix-cache");
        assertThat(sent.requests()).extracting(PlannedRequest::round).containsExactly(0, 0, 1, 1, 2);
        assertThat(Replayed.of(file("a.jsonl", rows, "{'prefix_cache':false}"), Replayed.WHOLE)
                        .sharesPrefixes())
                .isFalse();
        assertThat(sent("{'prompt':'a'}\n{'prompt':'b'}\n{'prompt':'a'}").sharesPrefixes())
                .isFalse();
    }

    static Stream<String> sessions() {
        String first = "{'role':'user','parts':[{'type':'text','content':'a'}]}";
        String span =
                "{'trace_id':'t','start_time':'2026-01-01T00:00:0%s','end_time':'2026-01-01T00:00:0%s','attributes':{'gen_ai.usage.output_tokens':5,'gen_ai.input.messages':[%s]}}";
        String one = span.formatted("0", "1", first);
        String two = span.formatted(
                "1.25",
                "2",
                first
                        + ",{'role':'assistant','parts':[{'type':'text','content':'x'}]},{'role':'user','parts':[{'type':'text','content':'b'}]}");
        return Stream.of(
                "{'session_id':'s','turns':[{'text':'a','output_length':5},{'text':'b','delay':250,'output_length':5}]}",
                "{'session_id':'s','text_input':'a','output_length':5}\n{'session_id':'s','text_input':'b','delay':250,'output_length':5}",
                """
                {'session_id':'s','messages':[{'role':'user','content':'a'}],'output_length':5}
                {'session_id':'s','delay_s':0.25,'output_length':5,'messages':[{'role':'user','content':'a'},{'role':'assistant','content':'x'},{'role':'user','content':'b'}]}""",
                "{'spans':[" + two + ",{'attributes':{}}," + one + "]}",
                two + "\n" + one);
    }

    @ParameterizedTest
    @MethodSource("sessions")
    void aSessionIsReplayedInOrderWithItsPausesAndAFixedHistory(String rows) throws IOException {
        Replayed sent = sent(rows);
        assertThat(sent.requests()).extracting(PlannedRequest::thinkUs).containsExactly(0L, 250_000L);
        assertThat(sent.requests()).extracting(PlannedRequest::maxTokens).containsOnly(5);
        assertThat(sent.requests().getLast().prompt().text())
                .startsWith("a\n\n")
                .endsWith("\n\nb")
                .doesNotContain("server's");
        assertThat(sent.sharesPrefixes()).isTrue();
    }

    @Test
    void aSpanKeepsItsToolsCallsAndSettings() throws IOException {
        ObjectNode attributes = Json.MAPPER
                .createObjectNode()
                .put("gen_ai.request.temperature", 0.4)
                .put("gen_ai.request.max_tokens", 90)
                .put("gen_ai.system_instructions", "Run it.")
                .put(
                        "gen_ai.tool.definitions",
                        json("[{'type':'function','name':'lamp','parameters':{'type':'object'}}]")
                                .toString())
                .put("gen_ai.input.messages", json("""
                        [{'role':'assistant','parts':[{'type':'thinking','thinking':'Hm.'},{'type':'tool_call','id':'c1','name':'lamp','arguments':{}}]},
                         {'role':'user','parts':[{'type':'tool_call_response','id':'c1','result':'on'}]}]""").toString());
        ArrayNode otlp = Json.MAPPER.createArrayNode();
        attributes
                .properties()
                .forEach(each -> otlp.addObject()
                        .put("key", each.getKey())
                        .putObject("value")
                        .set(each.getValue().isString() ? "stringValue" : "doubleValue", each.getValue()));
        for (String row : List.of(
                "{'spans':[{'attributes':" + attributes + "}]}",
                "{'resourceSpans':[{'scopeSpans':[{'spans':[{'attributes':" + otlp + "}]}]}]}")) {
            assertThat(sent(row).body()).isEqualTo(json("""
                    {'temperature':0.4,'max_tokens':90,'tools':%s,'messages':[{'role':'system','content':'Run it.'},
                     {'role':'assistant','content':'','reasoning_content':'Hm.','tool_calls':[{'id':'c1','type':'function','function':{'name':'lamp','arguments':'{}'}}]},
                     {'role':'tool','content':'on','tool_call_id':'c1'}]}""".formatted(TOOLS)));
        }
    }

    @Test
    void rowsThatRanApartBeforeStayApartWithAWarning() throws IOException {
        String rows = "{'session_id':1,'prompt':'a'}\n{'session_id':2,'prompt':'c'}\n{'session_id':1,'prompt':'b'}";
        assertThat(sent(rows).notes()).contains("--sessions");
        assertThat(Replayed.of(file("a.jsonl", rows, "{'sessions':true,'shuffle':false}"), Replayed.WHOLE)
                        .requests())
                .extracting(request -> request.prompt().messages().size())
                .containsExactly(1, 3, 1);
    }

    @Test
    void listsOfTurnsKeepTheirCategories() throws IOException {
        assertThat(sent("{'category':'writing','turns':['a','b']}\n{'category':'math','turns':['c']}")
                        .requests())
                .extracting(PlannedRequest::tier)
                .containsExactly("writing", "writing", "math");
    }

    @ParameterizedTest
    @ValueSource(strings = {"chat", "code", "rag", "agent"})
    void aPresetIsReadWholeAndItsPromptsDiffer(String preset) throws IOException {
        Replayed sent = Replayed.of(
                TestDatasets.of(Files.write(folder.resolve("a.jsonl"), Presets.rows(preset)), null, "{'rows':64}"),
                Replayed.WHOLE);
        assertThat(sent.notes()).doesNotContain("not sent", "passed over", "repeat");
        assertThat(sent.requests().stream().map(request -> request.prompt().text()))
                .noneMatch(text -> text.matches("(?s).*\\{[a-z\\d-]+=?}.*"));
        assertThat(sent.requests().stream()
                        .map(PlannedRequest::prompt)
                        .distinct()
                        .count())
                .isGreaterThanOrEqualTo(Math.round(0.9 * sent.requests().size()));
    }
}
