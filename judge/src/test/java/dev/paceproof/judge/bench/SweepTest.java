package dev.paceproof.judge.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.bench.BenchSpec;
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
    private static List<Sweep.Tried> search(BenchSpec spec, double capacity) {
        List<Sweep.Tried> tried = new ArrayList<>();
        Traffic base = spec.workload().traffic();
        for (OptionalDouble next = spec.sweep().next(tried, base);
                next.isPresent();
                next = spec.sweep().next(tried, base)) {
            tried.add(new Sweep.Tried(next.getAsDouble(), next.getAsDouble() <= capacity));
        }
        return tried;
    }

    private static BenchSpec searching(String axis) {
        return BenchTallyTest.spec("search", axis, "ceilings.ttft", "1s");
    }

    @Property(tries = 100, seed = "1")
    void aSearchEndsWithinFivePercentOfTheCapacity(@ForAll @IntRange(min = 1, max = 5000) int capacity) {
        for (String axis : List.of("concurrency", "rate")) {
            List<Sweep.Tried> tried = search(searching(axis), capacity);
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
        assertThat(search(searching("concurrency"), 0)).hasSize(1);
        assertThat(search(searching("rate"), 0)).extracting(Sweep.Tried::load).containsExactly(1.0, 0.5, 0.25, 0.125);
        BenchSpec fewRequests =
                BenchTallyTest.spec("search", "concurrency", "ceilings.ttft", "1s", "workload.requests", "6");
        assertThat(search(fewRequests, 1e9)).extracting(Sweep.Tried::load).containsExactly(1.0, 2.0, 4.0, 6.0);
    }

    @Test
    void aSweepOverRatesHasNoCapOnConcurrencyAndEnoughRequests() {
        BenchSpec spec = BenchTallyTest.spec("sweep.rate", "2, 40", "workload.arrivals", "constant");
        assertThat(spec.sweep().traffic(spec.workload().traffic(), 40))
                .isEqualTo(new Traffic(400, null, null, 40.0, Traffic.Arrivals.CONSTANT, 1, null, null, 1));
    }

    @Test
    void settingsThatContradictEachOtherAreRefused() {
        assertThatThrownBy(() -> BenchTallyTest.spec("search", "rate")).hasMessageContaining("needs a ceiling");
        assertThatThrownBy(() -> BenchTallyTest.spec("attainment", "90%")).hasMessageContaining("without a ceiling");
        assertThatThrownBy(() -> BenchTallyTest.spec("sweep.rate", "1", "sweep.concurrency", "1"))
                .hasMessageContaining("Keep one");
        assertThatThrownBy(() -> BenchTallyTest.spec("sweep.concurrency", "1", "workload.ramp_to_concurrency", "4"))
                .hasMessageContaining("ramp");
    }
}
