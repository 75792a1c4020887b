package dev.paceproof.simulator.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class TokenizerTest {
    @Property(seed = "1", tries = 500)
    void anyTextComesBack(@ForAll("texts") String text) {
        var tokenizer = new Tokenizer();
        assertThat(tokenizer.decode(tokenizer.encode(text))).isEqualTo(text);
    }

    @Provide
    Arbitrary<String> texts() {
        Arbitrary<String> awkward =
                Arbitraries.of(" ", "\r\n", " the", "the", "<|im_end|>", "<|im_", "é", " 世界", "😀", " a", ".", "\0");
        Arbitrary<String> words = Arbitraries.strings().alpha().numeric().ofMaxLength(90);
        return Arbitraries.oneOf(awkward, words, Arbitraries.strings().ofMaxLength(8))
                .list()
                .ofMaxSize(20)
                .map(parts -> String.join("", parts));
    }

    @Test
    void aWordIsOneTokenWithTheSameIdInEveryLaunch() {
        var seasoned = new Tokenizer();
        assertThat(seasoned.encode("Some other text")).hasSize(3);
        String text = "Quixotic zebras number 4096, a lot.";
        assertThat(seasoned.encode(text)).hasSize(8).isEqualTo(new Tokenizer().encode(text));
    }

    @Test
    void wordsWhoseIdsCollideStillComeBack() {
        int words = 200_000;
        String text = IntStream.range(0, words).mapToObj(i -> " w" + i).collect(joining());
        var tokenizer = new Tokenizer();
        int[] tokens = tokenizer.encode(text);
        assertThat(tokens.length).isBetween(words + 1, words + 300);
        assertThat(tokenizer.decode(tokens).equals(text)).isTrue();
    }

    @Test
    void whatTheModelWritesTokenizesToTheSameIds() {
        var tokenizer = new Tokenizer();
        int[] everyWord = IntStream.range(0, Vocabulary.WORD_COUNT)
                .flatMap(i -> IntStream.of(Vocabulary.anyWord(i), i % 2 == 0 ? '.' : ','))
                .toArray();
        assertThat(tokenizer.encode(tokenizer.decode(everyWord))).isEqualTo(everyWord);
    }
}
