package dev.paceproof.spec.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.ShellWords;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParsersTest {
    @Property(seed = "1", tries = 500)
    void quotedWordsSplitBackIntoThemselves(@ForAll @Size(max = 6) List<@StringLength(max = 12) String> words) {
        assertThat(ShellWords.split(ShellWords.join(words))).isEqualTo(words);
    }

    @Test
    void splitsAsAShellWould() {
        assertThat(ShellWords.split("a  'b c' \"d \\\"e\\\"\" f\\ g \\\n --x={\\\"k\\\":1} ''"))
                .containsExactly("a", "b c", "d \"e\"", "f g", "--x={\"k\":1}", "");
        assertThatThrownBy(() -> ShellWords.split("engine > log")).hasMessageContaining("sh -c");
        assertThatThrownBy(() -> ShellWords.split("engine 'open")).hasMessageContaining("never closed");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2%|0.02",
                "2 %|0.02",
                "2\u00a0%|0.02",
                "2,5 %|0.025",
                "0.02|0.02",
                "2|",
                "1,000%|",
                "1 2%|",
                "two|"
            })
    void readsShares(String text, Double expected) {
        assertThat(Units.share(text))
                .isEqualTo(expected == null ? OptionalDouble.empty() : OptionalDouble.of(expected));
    }

    @Property(seed = "2", tries = 200)
    void readsCompoundTimes(
            @ForAll @IntRange(max = 99) int hours,
            @ForAll @IntRange(max = 99) int minutes,
            @ForAll @IntRange(max = 999) int ms) {
        assertThat(Units.milliseconds(hours + "H " + minutes + " min" + ms + "ms"))
                .hasValue(hours * 3.6e6 + minutes * 6e4 + ms);
    }

    @Property(seed = "3", tries = 2000)
    void anyTextParsesOrGetsAClearError(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> pieces = List.of(
                "a", ":", " ", "\n", "-", "[", "]", "{", "}", "&x", "*x", "<<", "\"", "'", "\t", "#", ",", "!!", "|",
                "1", "---", "\0", "%", "\\");
        String text = Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
                .limit(random.nextInt(14))
                .collect(joining());
        for (Supplier<Node> parser :
                List.<Supplier<Node>>of(() -> YamlNodes.parse(text, "f"), () -> JsonNodes.parse(text, "f"))) {
            try {
                assertThat(parser.get().origin()).startsWith("f");
            } catch (InputException e) {
                assertThat(e).hasMessageStartingWith("f");
            }
        }
    }

    @Test
    void aliasesCannotBlowUp() {
        assertThatThrownBy(() -> YamlNodes.parse("a: &a [*a]", "f")).isInstanceOf(InputException.class);
    }
}
