package dev.paceproof.load.schedule;

import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.apache.commons.statistics.distribution.GammaDistribution;

/**
 * Gamma-distributed gaps: a shape of 1 is a Poisson process, and a smaller one is burstier.
 *
 * <p>Left to chance, fifty Poisson arrivals miss their rate by 14% on a typical run, which would blur every sweep and
 * search. So a phase's gaps are scaled to have exactly the mean that was asked for.
 */
final class RandomGaps implements Schedule {
    /** Beyond this, chance moves a Poisson mean by less than 0.1%. */
    private static final int MOST_GAPS_TO_SCALE = 1_000_000;

    private final DoubleSupplier gaps;
    private final double scaleUs;
    private double nextUs;

    /** @param count how many gaps the phase spans */
    RandomGaps(double ratePerS, double shape, long count, long seed) {
        gaps = unitGaps(shape, seed);
        double meanGap = count > MOST_GAPS_TO_SCALE
                ? 1
                : DoubleStream.generate(unitGaps(shape, seed))
                        .limit(count)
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
