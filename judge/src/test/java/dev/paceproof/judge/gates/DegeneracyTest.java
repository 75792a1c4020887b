package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DegeneracyTest {
    @ParameterizedTest
    @CsvSource({
        "abcdefghijklm, !, 12, false, false",
        "abcdefghijkl, !, 12, true, false",
        "abc, !, 17, true, false",
        "ab, !, 18, true, true",
        "'', !, 11, false, false",
        "'', !, 12, true, true",
        "abcdefgh, ' again', 3, false, false",
        "abcdefgh, ' again', 4, true, false",
        "'', ' again', 4, true, true",
        "'', ' ', 1, true, true"
    })
    void aLoopIsFourRepeatsAndTwelveCharactersAndIsWeighedByItsShare(
            String start, String piece, int repeats, boolean broken, boolean throughout) {
        String text = start + piece.repeat(repeats);
        assertThat(Degeneracy.broken(text)).isEqualTo(broken);
        assertThat(Degeneracy.brokenThroughout(text)).isEqualTo(throughout);
    }
}
