package dev.paceproof.judge.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.stat.descriptive.DescriptiveStatistics;
import org.hipparchus.stat.descriptive.rank.Percentile;
import org.junit.jupiter.api.Test;

class DistributionTest {
    private static void assertAgreesWithHipparchus(long seed, int draws, double percentileShare) {
        Random random = new Random(seed);
        Distribution distribution = new Distribution();
        DescriptiveStatistics oracle = new DescriptiveStatistics();
        for (int i = 0; i < draws; i++) {
            double value = 50 * Math.exp(random.nextGaussian());
            int times = 1 + random.nextInt(3);
            distribution.add(value, times);
            IntStream.range(0, times).forEach(each -> oracle.addValue(value));
        }
        Summary summary = distribution.summary();
        Percentile linear = new Percentile().withEstimationType(Percentile.EstimationType.R_7);
        assertThat(summary.n()).isEqualTo(oracle.getN());
        assertThat(new double[] {summary.mean(), summary.stdev(), summary.min(), summary.max()})
                .containsExactly(
                        new double[] {oracle.getMean(), oracle.getStandardDeviation(), oracle.getMin(), oracle.getMax()
                        },
                        within(1e-7));
        Map.of(50, summary.median(), 90, summary.p90(), 99, summary.p99())
                .forEach((percent, value) -> assertThat(value)
                        .isCloseTo(linear.evaluate(oracle.getValues(), percent), within(value * percentileShare)));
        double above = (double)
                Arrays.stream(oracle.getValues()).filter(value -> value > 100).count();
        assertThat((double) distribution.countAbove(100)).isCloseTo(above, within(above * percentileShare));
    }

    @Property(tries = 200, seed = "1")
    void isExactForFewValues(@ForAll long seed, @ForAll @IntRange(min = 2, max = 200) int draws) {
        assertAgreesWithHipparchus(seed, draws, 1e-12);
    }

    @Test
    void staysCloseBeyondTheExactLimit() {
        assertAgreesWithHipparchus(1, Distribution.EXACT_LIMIT, 3e-4);
    }

    @Test
    void whatWasNotMeasuredIsNull() {
        Distribution distribution = new Distribution();
        distribution.add(9, 0);
        assertThat(distribution.summary()).isNull();
        distribution.add(4);
        assertThat(distribution.summary()).isEqualTo(new Summary(1, 4, 4, null, 4, 4, 4, 4));
    }
}
