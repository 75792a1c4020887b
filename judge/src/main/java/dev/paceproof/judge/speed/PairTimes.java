package dev.paceproof.judge.speed;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.List;

/**
 * One pair's primary metric. Both times are above zero.
 *
 * @param secondChances how many launches of the candidate were thrown away before this one, in a way that it could have chosen
 * @param baselineFlakes how many starts of the baseline failed before this one
 */
public record PairTimes(
        double baseline,
        double candidate,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int secondChances,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int baselineFlakes) {
    public PairTimes(double baseline, double candidate) {
        this(baseline, candidate, 0, 0);
    }

    /** Other times, after the same lost launches. */
    public PairTimes with(double otherBaseline, double otherCandidate) {
        return new PairTimes(otherBaseline, otherCandidate, secondChances, baselineFlakes);
    }
    /** Above zero when the candidate took less time. */
    public double logRatio() {
        return StrictMath.log(baseline / candidate);
    }

    public static double[] logRatios(List<PairTimes> pairs) {
        return pairs.stream().mapToDouble(PairTimes::logRatio).toArray();
    }

    /** 1 − candidate time / baseline time. */
    public static double score(double logRatio) {
        return 0 - StrictMath.expm1(-logRatio);
    }

    /** An interval of log-ratios as one of scores, low end first. */
    public static List<Double> scores(AnytimeInterval interval) {
        return List.of(score(interval.low()), score(interval.high()));
    }

    /** The first even number of them, over which each side went first equally often. */
    public static List<PairTimes> balanced(List<PairTimes> pairs) {
        return pairs.subList(0, pairs.size() / 2 * 2);
    }
}
