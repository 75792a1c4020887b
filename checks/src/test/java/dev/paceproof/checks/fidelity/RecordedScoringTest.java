package dev.paceproof.checks.fidelity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.WorkloadKeys;
import dev.paceproof.spec.read.WorkloadReader;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Scoring, against what vLLM 0.32 and Ollama 0.24 really replied with SmolLM2-135M-Instruct.
 */
class RecordedScoringTest {
    private static final Workload WORKLOAD =
            WorkloadReader.read(Settings.of(null).root(WorkloadKeys.SECTION), Map.of());

    private static RequestRecord answer(String... tokens) {
        int[] chars = Stream.of(tokens).mapToInt(String::length).toArray();
        Chunks chunks = new Chunks(
                new long[tokens.length],
                Stream.of(tokens).mapToInt(_ -> 1).toArray(),
                chars,
                "c".repeat(tokens.length));
        return new RequestRecord(
                0,
                "t",
                Prompt.of("What is the capital of France?"),
                8,
                0,
                0,
                0,
                1,
                null,
                "length",
                String.join("", tokens),
                "",
                "",
                null,
                tokens.length,
                null,
                RequestRecord.CountSource.USAGE,
                null,
                chunks,
                null);
    }

    @ParameterizedTest
    @CsvSource({"vllm, smol", "ollama, smol:q8_0"})
    void aWrongWordHasALargeMargin(String dialect, String model) throws Exception {
        AnswerScore score;
        try (Recording recording = new Recording(dialect + "-scoring")) {
            Scorer scorer = Scorer.of(
                            recording.server,
                            new Capabilities(dialect, null, model, null, true, false, true, false),
                            WORKLOAD)
                    .orElseThrow();
            score = scorer.score(new AnswerPair(
                    1,
                    Phase.LOAD,
                    answer("The", " capital", " of", " France", " is", " Paris"),
                    answer("The", " capital", " of", " France", " is", " Rome")));
        }
        assertThat(score.baseline().margins()).hasSize(6).containsOnly(0);
        assertThat(score.candidate().recount()).isEqualTo(6);
        assertThat(score.candidate().excerpt().stream().filter(token -> token.margin() > 0))
                .singleElement()
                .satisfies(token -> {
                    assertThat(List.of(token.text(), token.best())).containsExactly(" Rome", " Paris");
                    assertThat(token.margin()).isGreaterThan(2);
                });
    }
}
