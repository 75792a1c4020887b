package dev.paceproof.load.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.RequestOptions;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CalibrationTest {
    private static final Pattern PIECE = Pattern.compile(" ?\\w+|[^\\w]");

    /** A template of 30 tokens, and two tokens for a word of more than seven letters or for a leading "Another". */
    private static int subwords(String text) {
        return 30
                + PIECE.matcher(text)
                        .results()
                        .mapToInt(piece -> piece.group().strip().length() > 7
                                        || piece.group().equals("Another")
                                ? 2
                                : 1)
                        .sum();
    }

    private static int countOfPrompt(Calibration.Counter counter, int questions, int tokens, long seed)
            throws Exception {
        TokenCosts costs = Calibration.measure(counter, questions, 256);
        Style style = new Style(
                new SyntheticText(costs, seed % 2 == 0 ? RequestOptions.Api.CHAT : RequestOptions.Api.COMPLETIONS),
                costs.templateTokens(),
                false);
        return counter.count(
                Style.userMessage(style.ending(seed, style.textTokens(tokens))).content());
    }

    @Property(tries = 60, seed = "1")
    void promptsAreExactForEachKindOfTokenizer(@ForAll @IntRange(min = 32, max = 700) int tokens, @ForAll long seed)
            throws Exception {
        assertThat(countOfPrompt(CalibrationTest::subwords, 400, tokens, seed)).isEqualTo(tokens);
        assertThat(countOfPrompt(text -> text.split(" ", -1).length + 3, 10, tokens, seed))
                .isEqualTo(tokens);
        assertThat(countOfPrompt(text -> text.strip().length() + 9, 10, tokens, seed))
                .isEqualTo(tokens);
        assertThat(countOfPrompt(text -> text.length() / 4, 10, tokens, seed))
                .isCloseTo(tokens, within(2 + tokens / 100));
    }

    @Test
    void theLongestPromptIsExact() throws Exception {
        assertThat(countOfPrompt(CalibrationTest::subwords, 400, 131_072, 1)).isEqualTo(131_072);
    }

    @Test
    void aLengthBelowTheTemplateGetsOneWord() throws Exception {
        assertThat(countOfPrompt(CalibrationTest::subwords, 400, 16, 1)).isEqualTo(31);
    }

    @Test
    void aUsualTokenizerTakesThreeQuestions() throws Exception {
        AtomicInteger questions = new AtomicInteger();
        Calibration.Counter counter = text -> {
            questions.incrementAndGet();
            return (int) PIECE.matcher(text).results().count();
        };
        assertThat(Calibration.measure(counter, 10, 256)).isEqualTo(TokenCosts.GUESS);
        assertThat(questions).hasValue(3);
    }

    @Test
    void aCountThatNeverChangesIsNoMeasurement() {
        assertThatThrownBy(() -> Calibration.measure(_ -> 10, 10, 256)).isInstanceOf(IOException.class);
    }
}
