package dev.paceproof.load.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.Traffic.Arrivals;
import dev.paceproof.judge.stats.Distribution;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ScheduleTest {
    private static final int COUNT = 4000;

    private static Traffic traffic(Arrivals arrivals, double ratePerS, Double rampTo, Long durationMs) {
        return new Traffic(null, durationMs, null, ratePerS, arrivals, 0.25, rampTo, null, 1);
    }

    private static long[] take(Schedule schedule, int count) {
        return LongStream.generate(schedule::nextArrivalUs).limit(count).toArray();
    }

    /** Each has a mean rate of 100 a second. */
    static Stream<Supplier<Schedule>> schedules() {
        return Stream.of(
                () -> Schedule.atRate(traffic(Arrivals.CONSTANT, 100, null, null), COUNT, 1),
                () -> Schedule.atRate(traffic(Arrivals.POISSON, 100, null, null), COUNT, 1),
                () -> Schedule.atRate(traffic(Arrivals.POISSON, 100, null, 40_000L), null, 1),
                () -> Schedule.atRate(traffic(Arrivals.BURSTY, 100, null, null), COUNT, 1),
                () -> Schedule.atRate(traffic(Arrivals.CONSTANT, 20, 180.0, null), COUNT, 1),
                () -> Schedule.atRate(traffic(Arrivals.POISSON, 180, 20.0, null), COUNT, 1),
                () -> Schedule.atRate(traffic(Arrivals.CONSTANT, 50, 150.0, 40_000L), null, 1),
                () -> Schedule.replay(
                        DoubleStream.iterate(1.7e12, ms -> ms + 20).iterator()::nextDouble, 2));
    }

    @ParameterizedTest
    @MethodSource("schedules")
    void everyScheduleStartsAtZeroNeverGoesBackKeepsItsRateAndRepeats(Supplier<Schedule> schedule) {
        long[] arrivals = take(schedule.get(), COUNT);
        assertThat(arrivals).startsWith(0).isSorted().isEqualTo(take(schedule.get(), COUNT));
        assertThat(arrivals[COUNT - 1] / 1e6).isCloseTo(40, within(2.0));
    }

    @ParameterizedTest
    @CsvSource({"CONSTANT, 0", "POISSON, 1", "BURSTY, 2"})
    void gapsVaryAsTheirKindShould(Arrivals kind, double deviationOverMean) {
        long[] arrivals = take(Schedule.atRate(traffic(kind, 100, null, null), COUNT, 3), COUNT);
        Distribution gaps = new Distribution();
        IntStream.range(1, COUNT).forEach(i -> gaps.add((double) (arrivals[i] - arrivals[i - 1])));
        assertThat(gaps.summary().stdev() / gaps.summary().mean()).isCloseTo(deviationOverMean, within(0.15));
    }

    @Test
    void aFewRandomArrivalsStillHaveTheRateAskedFor() {
        long[] one = take(Schedule.atRate(traffic(Arrivals.POISSON, 10, null, null), 11, 1), 11);
        long[] other = take(Schedule.atRate(traffic(Arrivals.POISSON, 10, null, null), 11, 2), 11);
        assertThat(one).endsWith(1_000_000).isNotEqualTo(other);
        assertThat(other).endsWith(1_000_000);
        assertThat(take(Schedule.atRate(traffic(Arrivals.BURSTY, 10, null, 2000L), null, 3), 21))
                .endsWith(2_000_000);
    }

    @Test
    void aRampRisesEvenly() {
        long[] arrivals = take(Schedule.atRate(traffic(Arrivals.CONSTANT, 10, 30.0, 10_000L), null, 1), 231);
        assertThat(arrivals[75]).isEqualTo(5_000_000);
        assertThat(arrivals[200]).isEqualTo(10_000_000);
        assertThat(arrivals[230]).isEqualTo(11_000_000);
    }

    @Test
    void slotsRampByCountOrByTime() {
        Slots byCount = new Slots(new Traffic(8, null, 1, null, Arrivals.POISSON, 1, null, 4, 1));
        assertThat(IntStream.range(0, 9).map(sent -> byCount.at(0, sent))).containsExactly(1, 1, 2, 2, 3, 3, 4, 4, 4);
        Slots byTime = new Slots(new Traffic(null, 1000L, 2, null, Arrivals.POISSON, 1, null, 3, 1));
        assertThat(byTime.at(499_000, 99)).isEqualTo(2);
        assertThat(byTime.at(500_000, 99)).isEqualTo(3);
        assertThat(byTime.expectedPeak()).isEqualTo(3);
    }
}
