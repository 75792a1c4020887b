package dev.paceproof.spec.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.suite.Expectation;
import dev.paceproof.spec.input.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextGraderTest {
    private static Expectation expect(String yaml) {
        return ExpectationReader.read(
                Settings.ofText("expect: " + yaml, "test", Path.of(""))
                        .fields(List.of("expect"))
                        .get("expect")
                        .orElseThrow(),
                Map.of());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "{exact: Paris}|~ Paris ~|Paris.",
                "{pattern: 'b+c'}|abbc|ac",
                "{absent: '\\d'}|none|r2d2",
                "{json: {a: 1, b: [x]}}|{\"b\": [\"x\"], \"a\": 1.0}|{\"a\": \"1\", \"b\": [\"x\"]}",
                "{json: [1]}|```json [1]```|[1] and more",
                "{json: 1}|1|1e999",
                "{schema: {type: array, items: {type: string, pattern: '^a'}}}|[\"ab\"]|[\"ba\"]",
                "{schema: {$defs: {n: {type: integer}}, $ref: '#/$defs/n'}}|3|3.5"
            })
    void passesTheRightAnswerAndFailsTheWrongOne(String expectation, String right, String wrong) {
        assertThat(TextGrader.fault(expect(expectation), right)).isEmpty();
        assertThat(TextGrader.fault(expect(expectation), wrong)).isPresent();
    }

    @Property(tries = 100, seed = "1")
    void aRiderPassesWhateverFollowsItsAnswer(@ForAll String rest) {
        assertThat(TextGrader.beginsRight(expect("{json: {sum: 42}}"), "{\"sum\": 42}" + rest))
                .isTrue();
        assertThat(TextGrader.beginsRight(expect("{json: {sum: 42}}"), "{\"sum\": 43}" + rest))
                .isFalse();
    }

    @Test
    void aPatternThatBacktracksWithoutEndFails() {
        assertThat(TextGrader.fault(expect("{pattern: '.*a.*a.*a.*b'}"), "a".repeat(5000)))
                .hasValue("the task's pattern or schema takes too long on it");
    }
}
