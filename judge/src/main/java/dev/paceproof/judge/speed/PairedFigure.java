package dev.paceproof.judge.speed;

import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One figure on both sides, over the pairs. It describes, and decides nothing.
 *
 * @param baseline the geometric mean over its launches, as is {@code candidate}
 * @param ratio the candidate's figure divided by the baseline's
 * @param ratioInterval at 95%, from the same test as the score's; null with too few pairs
 */
public record PairedFigure(
        double baseline,
        double candidate,
        double ratio,
        @Nullable List<Double> ratioInterval) {
    /** Nothing unless every pair has it, since a figure from some pairs would look like one from all. */
    public static Optional<PairedFigure> of(List<Optional<PairTimes>> pairs, StoppingRule rule) {
        List<PairTimes> measured = pairs.stream()
                .flatMap(Optional::stream)
                .filter(pair -> pair.baseline() > 0 && pair.candidate() > 0)
                .toList();
        if (measured.isEmpty() || measured.size() < pairs.size()) {
            return Optional.empty();
        }
        SpeedEstimate estimate = rule.estimate(measured, 1);
        return Optional.of(new PairedFigure(
                mean(measured, PairTimes::baseline),
                mean(measured, PairTimes::candidate),
                StrictMath.exp(-estimate.logRatio()),
                estimate.interval()
                        .map(ends -> List.of(StrictMath.exp(-ends.high()), StrictMath.exp(-ends.low())))
                        .orElse(null)));
    }

    private static double mean(List<PairTimes> pairs, ToDoubleFunction<PairTimes> side) {
        return StrictMath.exp(AnytimeInterval.mean(
                pairs.stream().mapToDouble(side).map(StrictMath::log).toArray()));
    }
}
