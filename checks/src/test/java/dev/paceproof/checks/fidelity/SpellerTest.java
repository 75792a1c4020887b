package dev.paceproof.checks.fidelity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.RequestOptions;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SpellerTest {
    private static final String CALL =
            "<tool_call>{\"name\": \"find\", \"arguments\": {\"city\": \"Zürich\"}}</tool_call>";

    private static Speller speller(String spelt, String reasoning, String text, String toolCalls, String finish) {
        SortedMap<String, JsonNode> fields = new TreeMap<>(
                Map.of("stop", Json.MAPPER.readTree("[\"END\"]"), "tools", Json.MAPPER.createArrayNode()));
        RequestOptions options = new RequestOptions(
                RequestOptions.Api.CHAT, null, true, 0.0, null, null, false, new TreeMap<>(), fields);
        RequestRecord answer = new RequestRecord(
                0,
                "t",
                Prompt.of("q"),
                99,
                0,
                0,
                0,
                1,
                null,
                finish,
                text,
                reasoning,
                toolCalls,
                null,
                9,
                null,
                RequestRecord.CountSource.USAGE,
                null,
                Chunks.NONE,
                null);
        return new Speller(
                new Question(options, new int[0], null, false),
                answer,
                spelt,
                Set.of(
                        "<|im_end|>",
                        "<tool_call>",
                        "</tool_call>",
                        "<|channel|>",
                        "<|message|>",
                        "<|start|>",
                        "<|end|>"));
    }

    private static boolean spelt(String spelt, String reasoning, String text) {
        return speller(spelt, reasoning, text, "", "length").misspelling(null).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', emptyValue = "", textBlock = """
            `<think> so </think>  Yes.<|im_end|>`; so; Yes.
            `<think> so </think>  Yes.`; ``; `<think> so </think>  Yes.`
            <|channel|>analysis<|message|>so<|end|><|start|>assistant<|channel|>final<|message|>finally; so; finally
            <|channel|>analysis<|message|>so<|end|><|start|>assistant<|channel|>commentary<|message|>now; so; now
            one<|im_end|>two; ``; onetwo
            大海\uFFFD; ``; 大海
            大海\uFFFD; ``; 大海\uFFFD
            a\uFFFD\uFFFD\uFFFD\uFFFD; ``; a大
            a\uFFFDb; ``; a\uFFFD\uFFFDb
            one ENDing; ``; `one `
            one EN; ``; `one `
            so</thi; so; ``
            `no, don't.`; ``; `no , do n't .`
            `so <tool_call>{"name": "fi`; ``; so
            """)
    void allowsWhatAParserDrops(String spelt, String reasoning, String text) {
        assertThat(spelt(spelt, reasoning, text)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            one two three; one three; false
            one two three; one two two three; false
            one two three; two one three; false
            one two three; one two; false
            one two three; one two three four; false
            one two three; onetwo three; false
            one<|im_end|>two three; one; false
            one two END; one; false
            大海很大; 大\uFFFD很大; true
            大海很大; 大海很\uFFFD; true
            大海很大; 大很大; false
            """)
    void findsTextThatIsDroppedDoubledSwappedOrBroken(String spelt, String text, boolean brokenCharacter) {
        assertThat(speller(spelt, "", text, "", "length").misspelling(null))
                .hasValueSatisfying(found -> assertThat(found.brokenCharacter()).isEqualTo(brokenCharacter));
    }

    @Test
    void aToolCallKeepsItsWordsAndMayLoseItsMarkup() {
        Speller honest = speller(CALL, "", "", "find{\"city\":\"Z\\u00fcrich\"}", "tool_calls");
        Set<String> markup = honest.droppedWords();
        assertThat(markup).containsExactlyInAnyOrder("name", "arguments");
        assertThat(honest.misspelling(markup)).isEmpty();
        assertThat(speller(CALL, "", "", "find{}", "tool_calls").misspelling(markup))
                .isPresent();
        assertThat(speller(CALL, "", "", "find{\"city\":\"Bern\"}", "tool_calls")
                        .misspelling(markup))
                .isPresent();
    }

    @Property(tries = 300, seed = "13")
    void anyTextSpellsItself(
            @ForAll @StringLength(max = 40) String reasoning, @ForAll @StringLength(max = 40) String text) {
        assertThat(spelt("<think>" + reasoning + "</think>" + text, reasoning, text))
                .isTrue();
    }

    @Property(tries = 300, seed = "13")
    void noLetterCanBeLostBeforeTheEnd(
            @ForAll @AlphaChars @StringLength(min = 20, max = 40) String text, @ForAll @IntRange(max = 19) int lost) {
        assertThat(spelt(text + ".", "", text.substring(0, lost) + text.substring(lost + 1) + "."))
                .isFalse();
    }
}
