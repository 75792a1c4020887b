package dev.paceproof.checks.fidelity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.checks.ask.LogprobLimit;
import dev.paceproof.dialects.Dialects;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.AnswerDetails;
import dev.paceproof.evidence.trial.AnswerDetails.Spelling;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.load.dialect.Probe;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.plan.RequestPlan;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import dev.paceproof.simulator.Simulator;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.WorkloadKeys;
import dev.paceproof.spec.read.WorkloadReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WholeAnswerScorerTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Workload WORKLOAD =
            WorkloadReader.read(Settings.of(null).root(WorkloadKeys.SECTION), Map.of());
    private static final RequestOptions GREEDY = WORKLOAD.request();
    private static final String STORY = "Tell a story.";
    private static final String CHINESE = "请讲一个关于大海的故事。";
    private static final int TOKENS = 60;

    private interface Use<T> {
        T on(Server server, Capabilities engine) throws Exception;
    }

    private static <T> T with(String flags, Use<T> use) throws Exception {
        try (Simulator simulator = Simulator.start(("--ttft-ms 0 --token-ms 0 --realistic " + flags)
                        .strip()
                        .split(" +", -1));
                Server server = Server.at(simulator.url(), new TreeMap<>())) {
            return use.on(server, Dialects.withIdsAtTheEnd(Probe.capabilities(server, null, GREEDY, TIMEOUT)));
        }
    }

    private static RequestRecord answer(String flags, String prompt, RequestOptions options) throws Exception {
        return with(flags, (server, engine) -> {
            List<RequestRecord> answers = new ArrayList<>();
            RequestPlan plan =
                    new ListPlan(List.of(new PlannedRequest(0, "t", Prompt.of(prompt), TOKENS, null, null)), 1);
            LoadRunner.run(server, engine, options, plan, new RunOptions(TIMEOUT, true, true, 0, false), answers::add);
            assertThat(answers.getFirst().error()).isNull();
            return answers.getFirst();
        });
    }

    private static AnswerScore score(String flags, RequestOptions options, RequestRecord candidate) throws Exception {
        AnswerPair pair =
                new AnswerPair(1, Phase.LOAD, answer(flags, candidate.prompt().text(), options), candidate, options);
        return with(flags, (server, engine) -> {
            Scorer scorer = Scorer.acrossMarks(server, engine, WORKLOAD, new KnownTokens())
                    .orElseThrow();
            assertThat(scorer.works()).isTrue();
            return scorer.score(pair);
        });
    }

    private static AnswerScore score(String flags, String fault, String prompt, RequestOptions options)
            throws Exception {
        return score(flags, options, answer(flags + " " + fault, prompt, options));
    }

    private static RequestOptions asked(double temperature, String fields) {
        return GREEDY.forCheck(
                true,
                temperature,
                Json.MAPPER
                        .readTree(fields.replace('\'', '"'))
                        .propertyStream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private static RequestRecord changed(RequestRecord r, String text, int outputTokens, int @Nullable [] ids) {
        return new RequestRecord(
                0,
                r.tier(),
                r.prompt(),
                r.maxTokens(),
                0,
                0,
                0,
                1,
                null,
                r.finishReason(),
                text,
                r.reasoning(),
                r.toolCalls(),
                null,
                outputTokens,
                null,
                r.countSource(),
                ids,
                r.chunks(),
                null);
    }

    private static double meanAfterReasoning(AnswerScore.Scored answer) {
        return Arrays.stream(answer.margins())
                .skip(answer.margins().length - answer.details().tokensAfterReasoning())
                .average()
                .orElseThrow();
    }

    static Stream<String> thinkers() {
        return Stream.of("vllm", "sglang", "llama.cpp", "llama.cpp --no-token-grammar", "ollama")
                .flatMap(dialect -> Stream.of("", "--think-opened", "--think-tags", "--think-tags --think-opened")
                        .map(form -> "--think 20 --dialect " + dialect + " " + form));
    }

    @ParameterizedTest
    @MethodSource("thinkers")
    void scoresWhatFollowsTheReasoning(String flags) throws Exception {
        AnswerScore score = score(flags, "--fault garbage-after-reasoning", STORY, GREEDY);
        assertThat(score.baseline().margins()).hasSizeGreaterThan(30).containsOnly(0);
        assertThat(score.baseline().details().tokensAfterReasoning()).isBetween(10, TOKENS - 20);
        assertThat(score.baseline().details().spelling())
                .isEqualTo(flags.contains("ollama") ? Spelling.NO_IDS : Spelling.SPELT);
        assertThat(Arrays.copyOf(score.candidate().margins(), 20)).containsOnly(0);
        assertThat(meanAfterReasoning(score.candidate())).isGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "sglang", "llama.cpp"})
    void aCandidateCannotShortenWhatIsScored(String dialect) throws Exception {
        String flags = "--think 20 --dialect " + dialect;
        RequestRecord honest = answer(flags, STORY, GREEDY);
        RequestRecord broken = answer(flags + " --fault garbage-after-reasoning", STORY, GREEDY);
        int[] firstFew = Arrays.copyOf(broken.tokenIds(), 5);
        for (RequestRecord forged : List.of(
                changed(broken, broken.text(), TOKENS, null),
                changed(broken, broken.text(), 4 * TOKENS, null),
                changed(broken, broken.text(), TOKENS, firstFew),
                changed(broken, broken.text(), firstFew.length, firstFew),
                changed(broken, broken.text(), TOKENS, new int[] {Integer.MAX_VALUE}),
                changed(broken, broken.text(), TOKENS, honest.tokenIds()),
                changed(broken, "<|im_end|><think>" + broken.text(), TOKENS, null))) {
            AnswerScore.Scored scored = score(flags, GREEDY, forged).candidate();
            assertThat(scored.details().tokensAfterReasoning()).isGreaterThan(25);
            assertThat(meanAfterReasoning(scored)).isGreaterThan(1);
        }
        assertThat(score(flags, GREEDY, changed(honest, honest.text(), TOKENS, null))
                        .candidate()
                        .margins())
                .hasSizeGreaterThan(TOKENS - 5)
                .containsOnly(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "sglang", "llama.cpp"})
    void rendersThePromptAsItWasAsked(String dialect) throws Exception {
        for (String fields : List.of(
                "{'reasoning_effort':'low'}",
                "{'chat_template_kwargs':{'enable_thinking':false}}",
                "{'tools':[{'type':'function','function':{'name':'f','parameters':{}}}],'tool_choice':'none'}")) {
            AnswerScore score = score("--think 8 --dialect " + dialect, "", STORY, asked(0, fields));
            assertThat(score.baseline().margins())
                    .as(fields)
                    .hasSizeGreaterThan(8)
                    .containsOnly(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "sglang", "llama.cpp"})
    void otherScriptsAreSpeltAndScored(String dialect) throws Exception {
        AnswerScore honest = score("--dialect " + dialect, "--rounding q4", CHINESE, GREEDY);
        assertThat(honest.baseline().margins()).hasSizeGreaterThan(TOKENS - 4).containsOnly(0);
        assertThat(honest.candidate().details().spelling()).isEqualTo(Spelling.SPELT);
        assertThat(meanAfterReasoning(honest.candidate())).isPositive();
        AnswerScore.Scored broken = score("--dialect " + dialect, "--fault split-characters", CHINESE, GREEDY)
                .candidate();
        assertThat(meanAfterReasoning(broken)).isGreaterThan(1);
        if (!dialect.equals("llama.cpp")) {
            assertThat(broken.details().misspelling().brokenCharacter()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm", "sglang", "llama.cpp"})
    void stopStringsAndToolCallsAreSpelt(String dialect) throws Exception {
        String flags = "--dialect " + dialect;
        String text = answer(flags, STORY, asked(0, "{}")).text();
        RequestOptions stopping = asked(0, "{'stop':[" + Json.MAPPER.writeValueAsString(text.substring(22, 31)) + "]}");
        assertThat(score(flags, "", STORY, stopping).candidate().details().spelling())
                .isEqualTo(Spelling.SPELT);
        RequestOptions calling = asked(
                0,
                "{'tool_choice':'required','tools':[{'type':'function','function':{'name':'find','parameters':"
                        + "{'type':'object','properties':{'city':{'type':'string'}},'required':['city']}}}]}");
        if (!dialect.equals("llama.cpp")) {
            RequestRecord call = answer(flags, STORY, calling);
            assertThat(call.toolCalls()).startsWith("find");
            assertThat(score(flags, calling, call).candidate().details())
                    .extracting(AnswerDetails::spelling, AnswerDetails::misspelling)
                    .containsExactly(Spelling.SPELT, null);
        }
    }

    @Test
    void everyWayToRankGivesTheSameMargins() throws Exception {
        for (RequestOptions options : List.of(GREEDY, asked(0.7, "{'seed':5}"))) {
            RequestRecord damaged = answer("--rounding q4", STORY, options);
            double[] expected = score("", options, damaged).candidate().margins();
            assertThat(Arrays.stream(expected).sum()).isPositive();
            for (String flags : List.of(
                    "--dialect sglang",
                    "--dialect llama.cpp",
                    "--dialect llama.cpp --no-token-grammar",
                    "--max-logprobs 3")) {
                assertThat(score(flags, options, damaged).candidate().margins())
                        .as(flags)
                        .containsExactly(expected, within(1e-4));
            }
        }
    }

    @Test
    void aLongPromptIsSteppedThrough() throws Exception {
        String flags = "--prefix-cache";
        RequestRecord damaged = answer(flags + " --rounding q4", STORY.repeat(1500), GREEDY);
        assertThat(damaged.inputTokens()).isGreaterThan(5000);
        assertThat(score(flags, GREEDY, damaged).candidate().margins())
                .containsExactly(
                        score(flags + " --dialect sglang", GREEDY, damaged)
                                .candidate()
                                .margins(),
                        within(1e-4));
    }

    @ParameterizedTest
    @CsvSource({"20, 20", "7, 5", "0, 0"})
    void findsHowManyLogprobsAServerLists(int limit, int found) throws Exception {
        int listed = with("--max-logprobs " + limit, (server, engine) -> LogprobLimit.of(server, engine, WORKLOAD, 20));
        assertThat(listed).isEqualTo(found);
    }
}
