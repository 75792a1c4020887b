package dev.paceproof.evidence.spec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SlicingTest {
    private static Slicing of(Traffic traffic, double lengthSpread) {
        return Slicing.of(new Workload(
                null,
                new Prompts(List.of(new Prompts.Tier(64, 1)), 16, true, lengthSpread, 0, 1, 1, null, null),
                traffic,
                new RequestOptions(
                        RequestOptions.Api.CHAT, null, true, 0.0, null, null, true, new TreeMap<>(), new TreeMap<>()),
                null,
                1000));
    }

    @Property(tries = 500, seed = "1")
    void everySliceFillsTheBatchAndTogetherTheyHoldTheLoad(
            @ForAll @IntRange(min = 1, max = 2000) int requests,
            @ForAll @IntRange(min = 1, max = 64) int slots,
            @ForAll boolean mixed) {
        Slicing slicing = of(Traffic.closed(requests, slots), mixed ? 0.5 : 0);
        int fewest = slots * (mixed && slots > 1 ? 2 : 1);

        if (slicing instanceof Slicing.Counted counted) {
            long before = IntStream.range(0, counted.slices() - 1)
                    .mapToLong(counted::conversations)
                    .peek(size -> assertThat(size).isGreaterThanOrEqualTo(fewest))
                    .sum();
            assertThat(counted.slices()).isEven().isBetween(2, 32);
            assertThat(requests - before).isGreaterThanOrEqualTo(fewest);
        } else {
            assertThat(requests).isLessThan(2 * fewest);
        }
    }

    @Test
    void onlyAFixedConcurrencyIsSliced() {
        assertThat(of(new Traffic(64, null, null, 2.0, Traffic.Arrivals.POISSON, 1, null, null, 1), 0))
                .isInstanceOf(Slicing.Whole.class);
        assertThat(of(new Traffic(64, null, 1, null, Traffic.Arrivals.POISSON, 1, null, 8, 1), 0))
                .isInstanceOf(Slicing.Whole.class);
        assertThat(of(new Traffic(null, 1000L, 4, null, Traffic.Arrivals.POISSON, 1, null, null, 1), 0))
                .isInstanceOf(Slicing.Open.class);
    }
}
