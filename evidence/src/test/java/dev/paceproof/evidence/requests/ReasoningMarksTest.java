package dev.paceproof.evidence.requests;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReasoningMarksTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "<think>hm</think> 42;42",
                "hm</think>42;42",
                "<think>hm, 42;''",
                "[THINK]is </think> a mark?[/THINK]42;42",
                "<think>hm</think>Write </think> to close.;Write </think> to close.",
                "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>42;42",
                "Write <think> to open.;Write <think> to open."
            })
    void theAnswerIsWhatFollowsTheReasoning(String text, String answer) {
        assertThat(ReasoningMarks.answer(text)).isEqualTo(answer);
    }

    @Property(tries = 200, seed = "1")
    void anyAnswerComesBackWhole(@ForAll @AlphaChars String reasoning, @ForAll @AlphaChars String answer) {
        assertThat(ReasoningMarks.answer("\n<think>" + reasoning + "</think>\n\n" + answer))
                .isEqualTo(answer);
        assertThat(ReasoningMarks.answer(answer)).isEqualTo(answer);
    }
}
