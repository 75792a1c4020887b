package dev.paceproof.judge.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BetTest {
    private final Bet bet = new Bet(2.5, 0.75, 200);

    @Test
    void needsSixSuspectsInARow() {
        assertThat(bet.fails(Collections.nCopies(5, true))).isFalse();
        assertThat(bet.fails(Collections.nCopies(6, true))).isTrue();
    }

    @Test
    void reachingTheThresholdExactlyEndsTheBet() {
        Bet once = new Bet(4, 0.5, 4);
        assertThat(once.fails(List.of(true))).isTrue();
        assertThat(once.peak(List.of(true, true))).isEqualTo(4);
    }

    @Test
    void laterHonestyDoesNotUndoAFailure() {
        assertThat(bet.fails(
                        Stream.concat(Collections.nCopies(6, true).stream(), Collections.nCopies(99, false).stream())
                                .toList()))
                .isTrue();
    }

    @Test
    void keepsItsPromiseAtTheHighestHonestRate() {
        Random random = new Random(3);
        long alarms = IntStream.range(0, 10_000)
                .filter(_ -> bet.fails(
                        Stream.generate(() -> random.nextInt(7) == 0).limit(200).toList()))
                .count();
        assertThat(alarms).isBetween(1L, 50L);
    }
}
