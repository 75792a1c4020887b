package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.requests.RowFields;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.forms.Form;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class LoadFormGateTest {
    private static final String SCHEMA =
            "{'type':'object','required':['level'],'properties':{'level':{'type':'integer'}},'additionalProperties':false}";
    private static final String TOOLS =
            "{'tools':[{'function':{'name':'lamp','parameters':" + SCHEMA + "}},{'function':{'name':'lamp_off'}}]}";
    private static final String CALL = "lamp{\"level\": 1}";

    private static RequestRecord answer(
            int index, String fields, double temperature, String text, String calls, int tokens) {
        ObjectNode body =
                Json.MAPPER.readTree(fields.replace('\'', '"')).asObject().put("temperature", temperature);
        SortedMap<String, JsonNode> own = new TreeMap<>();
        body.properties().forEach(field -> own.put(field.getKey(), field.getValue()));
        return new RequestRecord(
                index,
                "dataset",
                new Prompt(Prompt.of("row " + index).messages(), new RowFields(own, true)),
                50,
                0,
                0,
                0,
                1,
                null,
                "stop",
                text,
                "",
                calls,
                9,
                tokens,
                null,
                RequestRecord.CountSource.USAGE,
                null,
                Chunks.NONE,
                null);
    }

    private static Gate judged(
            GateRule rule, int answers, IntFunction<RequestRecord> baseline, IntFunction<RequestRecord> candidate) {
        List<AnswerPair> pairs = IntStream.range(0, answers)
                .mapToObj(i -> new AnswerPair(1, Phase.LOAD, baseline.apply(i), candidate.apply(i)))
                .toList();
        return rule.judge().apply(Comparison.ofAnswers(EVIDENCE, pairs)).values().stream()
                .findFirst()
                .orElse(null);
    }

    private static final TrialEvidence EVIDENCE = Judges.evidence(PlantedTrial.compare());

    private static IntFunction<RequestRecord> calling(double temperature, IntFunction<String> calls) {
        return i -> answer(i, TOOLS, temperature, calls.apply(i).isEmpty() ? "No." : "", calls.apply(i), 10);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lamp{\"level\": 1} | VALID", "lamp {\"level\": 1.0}lamp_off | VALID",
                        "lamp_off{\"a\": \"}\"}lamp{\"level\":2} | VALID", "lamp{} | INVALID", "lamp | INVALID",
                "lamp{\"level\": \"1\"} | INVALID", "lamp{\"level\": 1, \"hue\": 2} | INVALID",
                        "lamp{\"level\": 1 | INVALID", "fan{} | INVALID", "lamp{\"level\": 1}} | INVALID"
            })
    void aCallIsHeldToItsToolsSchema(String calls, Form form) {
        RequestRecord answer = answer(0, TOOLS, 0, "", calls, 10);
        assertThat(Form.ofToolCalls(answer, answer.prompt().fields().body())).isEqualTo(form);
        assertThat(Form.ofToolCalls(
                        answer(0, TOOLS, 0, "", calls, 50),
                        answer.prompt().fields().body()))
                .isEqualTo(form == Form.VALID ? form : Form.CUT);
    }

    @Test
    void brokenCallsFailAndSoDoTooFewOrTooMany() {
        assertThat(judged(LoadFormGate.TOOL_CALLS, 5, calling(0.7, _ -> CALL), calling(0.7, _ -> "lamp{}"))
                        .summary())
                .contains("invalid tool calls in 5 of 5");
        assertThat(judged(LoadFormGate.TOOL_CALLS, 5, calling(0, _ -> CALL), calling(0, _ -> ""))
                        .hasFailed())
                .isTrue();
        assertThat(judged(
                                LoadFormGate.TOOL_CALLS,
                                60,
                                calling(0.7, _ -> CALL),
                                calling(0.7, i -> i % 4 == 0 ? "" : CALL))
                        .summary())
                .contains("45 of 60");
        assertThat(judged(LoadFormGate.TOOL_CALLS, 16, calling(0.7, _ -> ""), calling(0.7, _ -> CALL))
                        .hasFailed())
                .isTrue();
    }

    @Test
    void anHonestSamplerThatCallsAndErrsByChanceSeldomFails() {
        Random random = new Random(1);
        int failed = 0;
        for (int trial = 0; trial < 400; trial++) {
            double rate = 0.1 + 0.2 * (trial % 5);
            IntFunction<RequestRecord> side = i -> {
                String calls = random.nextDouble() > rate ? "" : random.nextInt(5) == 0 ? "lamp{}" : CALL;
                return calling(0.7, _ -> calls).apply(i);
            };
            failed += judged(LoadFormGate.TOOL_CALLS, 40, side, side).hasFailed() ? 1 : 0;
        }
        assertThat(failed).isLessThanOrEqualTo(1);
    }

    @Test
    void tooFewCallsAreNoPassAndALoadWithNoToolsHasNoGate() {
        assertThat(judged(LoadFormGate.TOOL_CALLS, 8, calling(0, _ -> CALL), calling(0, _ -> CALL))
                        .covers())
                .containsExactly("tool calls under load");
        assertThat(judged(LoadFormGate.TOOL_CALLS, 8, calling(0, _ -> ""), calling(0, _ -> ""))
                        .excused())
                .isTrue();
        assertThat(judged(LoadFormGate.TOOL_CALLS, 8, calling(1, _ -> CALL), calling(1, _ -> ""))
                        .excused())
                .isTrue();
        assertThat(judged(LoadFormGate.JSON, 8, calling(0, _ -> CALL), calling(0, _ -> CALL)))
                .isNull();
    }

    @Test
    void constrainedJsonMustFitItsSchemaAfterAnyReasoning() {
        String format = "{'response_format':{'type':'json_schema','json_schema':{'schema':" + SCHEMA + "}}}";
        IntFunction<RequestRecord> sound =
                i -> answer(i, format, 0.7, "<think>Hm.</think> {\"level\": " + i + "}", "", 10);
        assertThat(judged(LoadFormGate.JSON, 8, sound, sound).hasPassed()).isTrue();
        assertThat(judged(LoadFormGate.JSON, 8, sound, i -> answer(i, format, 0.7, "{\"level\": 1", "", 10))
                        .hasFailed())
                .isTrue();
        assertThat(judged(LoadFormGate.JSON, 16, sound, i -> answer(i, format, 0.7, "{   ", "", 50))
                        .hasFailed())
                .isTrue();
    }
}
