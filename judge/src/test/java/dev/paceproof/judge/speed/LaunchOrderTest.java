package dev.paceproof.judge.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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

    @Property(seed = "1", tries = 100)
    void inLargerBlocksEverySideGoesBeforeTheBaselineAsOftenAsAfter(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = 6) int size) {
        List<String> sides =
                IntStream.range(0, size).mapToObj(Integer::toString).toList();
        List<List<String>> orders = new ArrayList<>();
        for (int block = 0; block < 2 * size; block++) {
            orders.add(LaunchOrder.after(seed, orders, sides));
        }

        for (String side : sides.subList(1, size)) {
            assertThat(orders.stream().filter(order -> order.indexOf(side) < order.indexOf("0")))
                    .hasSize(size);
            assertThat(orders.stream().map(order -> order.indexOf(side)).distinct())
                    .hasSize(size);
        }
    }
}
