package dev.paceproof.judge.speed;

import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How much faster a candidate is.
 *
 * @param logRatio above zero when the candidate takes less time
 * @param interval of that ratio; nothing while it is unbounded
 */
public record SpeedEstimate(double logRatio, Optional<AnytimeInterval> interval) {
    public double score() {
        return PairTimes.score(logRatio);
    }

    /** As a result holds it. */
    public @Nullable List<Double> scoreInterval() {
        return interval.map(PairTimes::scores).orElse(null);
    }
}
