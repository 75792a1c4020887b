package dev.paceproof.judge.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.stat.inference.TTest;
import org.junit.jupiter.api.Test;

class AnytimeIntervalTest {
    /** The formula as the method states it, on another library's t statistic. */
    private static double evidenceAgainst(double mu, double[] values) {
        int n = values.length;
        double tSquared = Math.pow(new TTest().t(mu, values), 2);
        double r = 1 + 4.0 * n;
        return Math.pow((1 + tSquared / (n - 1)) / (1 + tSquared / ((n - 1) * r)), n / 2.0) / Math.sqrt(r);
    }

    @Property(seed = "1", tries = 200)
    void endsWhereTheEvidenceReachesTwenty(@ForAll @IntRange(min = 4, max = 60) int n, @ForAll long seed) {
        Random random = new Random(seed);
        double[] values = DoubleStream.generate(() -> 0.1 + random.nextGaussian())
                .limit(n)
                .toArray();
        AnytimeInterval interval = AnytimeInterval.of(values).orElseThrow();
        assertThat(evidenceAgainst(interval.low(), values)).isCloseTo(20, within(1e-6));
        assertThat(evidenceAgainst(interval.high(), values)).isCloseTo(20, within(1e-6));
        assertThat(interval.low()).isLessThan(interval.high());
    }

    @Test
    void isUnboundedThroughThreeValues() {
        assertThat(AnytimeInterval.of(new double[] {1})).isEmpty();
        assertThat(AnytimeInterval.of(new double[] {1, 1, 1})).isEmpty();
        assertThat(AnytimeInterval.of(new double[] {1, 1, 1, 1})).isPresent();
    }

    @Test
    void equalValuesKeepTheFloorsWidth() {
        AnytimeInterval interval =
                AnytimeInterval.of(new double[] {0.5, 0.5, 0.5, 0.5, 0.5, 0.5}).orElseThrow();
        assertThat(interval.high() - interval.low()).isCloseTo(0.00387, within(1e-5));
    }

    @Test
    void holdsTheTruthThoughLookedAtAfterEveryValue() {
        Random random = new Random(7);
        long missed = IntStream.range(0, 2000)
                .mapToObj(_ ->
                        DoubleStream.generate(random::nextGaussian).limit(60).toArray())
                .filter(values -> IntStream.rangeClosed(4, values.length)
                        .mapToObj(n ->
                                AnytimeInterval.of(Arrays.copyOf(values, n)).orElseThrow())
                        .anyMatch(interval -> interval.low() > 0 || interval.high() < 0))
                .count();
        assertThat(missed).isBetween(1L, 100L);
    }
}
