package dev.paceproof.core.speed;

import java.util.List;

/** One pair's primary metric. Both times are above zero. */
public record PairTimes(double baseline, double candidate) {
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
}
