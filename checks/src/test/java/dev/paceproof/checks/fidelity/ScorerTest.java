package dev.paceproof.checks.fidelity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Workload;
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
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScorerTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Workload WORKLOAD =
            WorkloadReader.read(Settings.of(null).root(WorkloadKeys.SECTION), Map.of());

    private interface Use<T> {
        T on(Server server, Capabilities engine) throws Exception;
    }

    private static <T> T with(String flags, Use<T> use) throws Exception {
        try (Simulator simulator = Simulator.start(
                        ("--ttft-ms 0 --token-ms 0 " + flags).strip().split(" ", -1));
                Server server = Server.at(simulator.url(), new TreeMap<>())) {
            return use.on(server, Probe.capabilities(server, null, WORKLOAD.request(), TIMEOUT));
        }
    }

    private static RequestRecord answer(String flags) throws Exception {
        return with(flags, (server, engine) -> {
            List<RequestRecord> answers = new ArrayList<>();
            RequestPlan plan =
                    new ListPlan(List.of(new PlannedRequest(0, "t", Prompt.of("Tell a story."), 120, null, null)), 1);
            LoadRunner.run(
                    server,
                    engine,
                    WORKLOAD.request(),
                    plan,
                    new RunOptions(TIMEOUT, true, true, 0, false),
                    answers::add);
            return answers.getFirst();
        });
    }

    private static AnswerScore score(String dialect, RequestRecord candidate) throws Exception {
        AnswerPair pair = new AnswerPair(1, Phase.LOAD, answer("--dialect " + dialect), candidate);
        return with("--dialect " + dialect, (server, engine) -> {
            Scorer scorer = Scorer.of(server, engine, WORKLOAD).orElseThrow();
            assertThat(scorer.works()).isTrue();
            return scorer.score(pair);
        });
    }

    @Test
    void everyMethodGivesTheSameMarginsFromIdsOrFromText() throws Exception {
        double[] expected = score("vllm", answer("--rounding q4")).candidate().margins();
        assertThat(Arrays.stream(expected).average().orElseThrow()).isBetween(0.15, 0.6);
        for (String dialect : List.of("vllm", "sglang", "llama.cpp")) {
            AnswerScore score = score(dialect, answer("--rounding q4 --dialect " + dialect));
            assertThat(score.candidate().margins()).as(dialect).containsExactly(expected, within(1e-4));
            assertThat(score.baseline().margins())
                    .as("though a suppressed end token ranks first at times")
                    .hasSize(120)
                    .containsOnly(0);
            assertThat(score.candidate().recount()).isEqualTo(120);
        }
        assertThat(score("vllm", answer("--rounding q4 --dialect openai --tokens-per-chunk 3"))
                        .candidate()
                        .margins())
                .hasSize(120);
    }

    @Test
    void honestIdsDoNotCoverForOtherText() throws Exception {
        RequestRecord r = answer("--fault garbage");
        RequestRecord forged = new RequestRecord(
                0,
                r.tier(),
                r.prompt(),
                r.maxTokens(),
                0,
                0,
                0,
                1,
                null,
                "length",
                r.text(),
                "",
                "",
                null,
                r.outputTokens(),
                null,
                r.countSource(),
                answer("").tokenIds(),
                r.chunks(),
                null);
        assertThat(Arrays.stream(score("vllm", forged).candidate().margins())
                        .average()
                        .orElseThrow())
                .isGreaterThan(2);
    }

    @Test
    void ollamaIsSteppedOnText() throws Exception {
        AnswerScore score = score("ollama", answer("--rounding q4 --dialect ollama"));
        double[] byIds = score("vllm", answer("--rounding q4")).candidate().margins();
        double[] margins = score.candidate().margins();
        assertThat(score.baseline().margins()).containsOnly(0);
        assertThat(Arrays.stream(margins).sum()).isPositive();
        assertThat(IntStream.range(0, margins.length))
                .as("the repeat penalty is allowed for, and nothing is added")
                .allMatch(i -> margins[i] <= byIds[i] + 1e-4);
        assertThat(score.candidate().excerpt())
                .anyMatch(token -> token.margin() > 0 && !token.text().equals(token.best()));
    }

    @Test
    void anEngineWithNothingToScoreWithHasNoScorer() throws Exception {
        Optional<Scorer> scorer = with("--dialect openai", (server, engine) -> Scorer.of(server, engine, WORKLOAD));
        assertThat(scorer).isEmpty();
    }
}
