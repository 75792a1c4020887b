package dev.paceproof.load.schedule;

import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.jspecify.annotations.Nullable;

/**
 * Gamma-distributed gaps: a shape of 1 is a Poisson process, and a smaller one is burstier.
 *
 * <p>Fifty Poisson arrivals at 10 a second come at under 8 or over 13 a second in one run of ten. So where their number
 * is known, the gaps are scaled to have exactly the mean that was asked for.
 */
final class RandomGaps implements Schedule {
    /** Beyond this, chance moves a Poisson mean by less than 0.1%. */
    private static final int MOST_ARRIVALS_TO_SCALE = 1_000_000;

    private final DoubleSupplier gaps;
    private final double scaleUs;
    private double nextUs;

    RandomGaps(double ratePerS, double shape, @Nullable Integer arrivals, long seed) {
        gaps = unitGaps(shape, seed);
        double meanGap = arrivals == null || arrivals > MOST_ARRIVALS_TO_SCALE
                ? 1
                : DoubleStream.generate(unitGaps(shape, seed))
                        .limit(Math.max(0, arrivals - 1))
                        .average()
                        .orElse(1);
        scaleUs = 1e6 / ratePerS / (meanGap > 0 ? meanGap : 1);
    }

    private static DoubleSupplier unitGaps(double shape, long seed) {
        return GammaDistribution.of(shape, 1 / shape).createSampler(new SplittableRandom(seed)::nextLong)::sample;
    }

    @Override
    public long nextArrivalUs() {
        long arrivalUs = Math.round(nextUs);
        nextUs += gaps.getAsDouble() * scaleUs;
        return arrivalUs;
    }
}
