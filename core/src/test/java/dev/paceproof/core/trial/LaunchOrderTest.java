package dev.paceproof.core.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LaunchOrderTest {
    @Property(seed = "1", tries = 100)
    void eachOrderIsFollowedByItsMirror(@ForAll long seed, @ForAll @IntRange(max = 100) int couple) {
        assertThat(LaunchOrder.of(seed, 2 * couple + 1))
                .isEqualTo(LaunchOrder.of(seed, 2 * couple).reversed());
    }

    @Test
    void theSeedDecidesWhoOpens() {
        assertThat(LongStream.range(0, 1000)
                        .filter(seed -> LaunchOrder.of(seed, 0).getFirst().equals("baseline"))
                        .count())
                .isBetween(440L, 560L);
    }
}
