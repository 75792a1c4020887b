package dev.paceproof.checks.fidelity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.load.plan.ListPlan;
import dev.paceproof.load.plan.PlannedRequest;
import dev.paceproof.load.run.LoadRunner;
import dev.paceproof.load.run.RunOptions;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.WorkloadKeys;
import dev.paceproof.spec.read.WorkloadReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Asks and scores a thinking model through the product's own client, against what real engines streamed and replied. */
class RecordedThinkingTest {
    private static final String STORY = "Write a story about a lighthouse.";
    private static final int TOKENS = 24;
    private static final Workload WORKLOAD =
            WorkloadReader.read(Settings.of(null).root(WorkloadKeys.SECTION), Map.of());

    private static Capabilities engine(String dialect) {
        return Dialects.withIdsAtTheEnd(
                new Capabilities(dialect, null, "smol", 2048, true, dialect.equals("llama_cpp"), true, false));
    }

    private static RequestRecord answer(Recording recording, Capabilities engine, String prompt)
            throws InterruptedException {
        List<RequestRecord> answers = new ArrayList<>();
        LoadRunner.run(
                recording.server,
                engine,
                WORKLOAD.request(),
                new ListPlan(
                        List.of(new PlannedRequest(
                                0, "t", Prompt.of(prompt), prompt.equals(STORY) ? TOKENS : 2 * TOKENS, null, null)),
                        1),
                new RunOptions(Duration.ofMinutes(2), true, true, 0, false),
                answers::add);
        assertThat(answers.getFirst().error()).isNull();
        return answers.getFirst();
    }

    private static AnswerScore score(String dialect, String sound, String damaged, Consumer<RequestRecord> ofBaseline)
            throws Exception {
        Capabilities engine = engine(dialect);
        try (Recording baseline = new Recording(sound);
                Recording candidate = new Recording(damaged)) {
            RequestRecord own = answer(baseline, engine, STORY);
            ofBaseline.accept(own);
            return Scorer.acrossMarks(baseline.server, engine, WORKLOAD, new KnownTokens())
                    .orElseThrow()
                    .score(new AnswerPair(1, Phase.LOAD, own, answer(candidate, engine, STORY)));
        }
    }

    private static double mean(AnswerScore.Scored answer) {
        return Arrays.stream(answer.margins()).average().orElseThrow();
    }

    @Test
    void sglangsReasoningIsScoredThoughItsParserHidesTheMark() throws Exception {
        AnswerScore score = score("sglang", "sglang-thinker", "sglang-damaged-thinker", own -> {
            assertThat(own.reasoning()).isNotBlank();
            assertThat(own.text()).isEmpty();
        });

        assertThat(score.baseline().margins().length).isGreaterThanOrEqualTo(TOKENS - 2);
        assertThat(score.candidate().margins().length).isGreaterThanOrEqualTo(TOKENS - 2);
        assertThat(mean(score.baseline())).isLessThan(0.01);
        assertThat(mean(score.candidate())).isGreaterThan(0.1);
    }

    @Test
    void llamaCppsAnswerIsScoredAcrossTheMarkThatItsBudgetForced() throws Exception {
        AnswerScore score = score("llama_cpp", "llama-cpp-budget", "llama-cpp-budget-q4", own -> {
            assertThat(own.reasoning()).isNotBlank();
            assertThat(own.text()).isNotBlank();
        });

        assertThat(score.baseline().margins().length).isGreaterThan(TOKENS / 2);
        assertThat(mean(score.baseline()))
                .as("0.8 when the closing mark was left out")
                .isLessThan(0.02);
        assertThat(mean(score.candidate())).isGreaterThan(0.05);
    }

    @Test
    void aSecondClosingMarkInTheAnswerDoesNotHideTheOneThatTheParserTook() throws Exception {
        Capabilities engine = engine("llama_cpp");
        try (Recording recording = new Recording("llama-cpp-second-mark")) {
            RequestRecord answer = answer(recording, engine, "Write two sentences about the lucky otter.");
            assertThat(answer.text()).contains("</think>");

            assertThat(mean(Scorer.acrossMarks(recording.server, engine, WORKLOAD, new KnownTokens())
                            .orElseThrow()
                            .score(new AnswerPair(1, Phase.LOAD, answer, answer))
                            .baseline()))
                    .isLessThan(0.05);
        }
    }
}
