package dev.paceproof.judge.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.evidence.spec.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SweepTest {
    private static List<Sweep.Tried> search(Sweep sweep, int requests, double capacity) {
        List<Sweep.Tried> tried = new ArrayList<>();
        Traffic base = Traffic.closed(requests, 1);
        for (OptionalDouble next = sweep.next(tried, base); next.isPresent(); next = sweep.next(tried, base)) {
            tried.add(new Sweep.Tried(next.getAsDouble(), next.getAsDouble() <= capacity));
        }
        return tried;
    }

    private static List<Sweep.Tried> search(Sweep.Axis axis, double capacity) {
        return search(new Sweep(axis, List.of(1.0), true, true), 16, capacity);
    }

    @Property(tries = 100, seed = "1")
    void aSearchEndsWithinFivePercentOfTheCapacity(@ForAll @IntRange(min = 1, max = 5000) int capacity) {
        for (Sweep.Axis axis : Sweep.Axis.values()) {
            List<Sweep.Tried> tried = search(axis, capacity);
            assertThat(tried).doesNotHaveDuplicates().hasSizeLessThan(22);
            assertThat(tried.stream()
                            .filter(Sweep.Tried::kept)
                            .mapToDouble(Sweep.Tried::load)
                            .max()
                            .orElseThrow())
                    .isBetween(capacity / 1.05, (double) capacity);
        }
    }

    @Test
    void aSearchGivesUpWhenNothingKeepsTheCeilingsOrNothingBreaksThem() {
        assertThat(search(Sweep.Axis.CONCURRENCY, 0)).hasSize(1);
        assertThat(search(Sweep.Axis.RATE, 0)).extracting(Sweep.Tried::load).containsExactly(1.0, 0.5, 0.25, 0.125);
        Sweep fewRequests = new Sweep(Sweep.Axis.CONCURRENCY, List.of(1.0), true, false);
        assertThat(search(fewRequests, 6, 1e9)).extracting(Sweep.Tried::load).containsExactly(1.0, 2.0, 4.0, 6.0);
    }
}
