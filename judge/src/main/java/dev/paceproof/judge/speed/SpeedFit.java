package dev.paceproof.judge.speed;

import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.stats.Contrast;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One way to test the candidate's log-ratio, with the slow launches that it does not hold against each side.
 *
 * <p>A side must not profit from that. So the test gives no lower bound unless the baseline's slow launches explain the
 * candidate's, and no upper bound unless the reverse holds. Each bound also gives way to the estimate that charges a
 * side for slow launches which are slower than the other side's.
 *
 * @param pairs of the whole trial
 */
record SpeedFit(Contrast contrast, SlowLaunches baseline, SlowLaunches candidate, double pairs) {

    /** Groups that were chosen by looking can be tight by chance, so they need this many times the evidence. */
    private static final double PRICE_OF_CHOOSING = 4;

    /** Every pair's log-ratio, as it was measured. */
    static SpeedFit ofAllPairs(double[] ratios) {
        return new SpeedFit(Contrast.paired(ratios), SlowLaunches.NONE, SlowLaunches.NONE, ratios.length);
    }

    /**
     * The largest group of log-ratios, if clear gaps set the others apart from it. A ratio above the group is a slow
     * launch of the baseline, and one below it a slow launch of the candidate.
     */
    static Optional<SpeedFit> ofLikePairs(double[] ratios) {
        double[] sorted = ratios.clone();
        Arrays.sort(sorted);
        int n = sorted.length;
        int from = 0;
        int to = 0;
        boolean tied = false;
        for (int start = 0, end = 1; end <= n; end++) {
            if (end == n || sorted[end] - sorted[end - 1] >= SpeedGroups.SMALLEST_GAP) {
                if (end - start >= to - from) {
                    tied = end - start == to - from;
                    from = start;
                    to = end;
                }
                start = end;
            }
        }
        if (tied
                || to - from == n
                || (from > 0 && !SpeedGroups.setsApart(sorted[from] - sorted[from - 1], sorted, from, to))
                || (to < n && !SpeedGroups.setsApart(sorted[to] - sorted[to - 1], sorted, from, to))) {
            return Optional.empty();
        }
        Contrast like = Contrast.paired(Arrays.copyOfRange(sorted, from, to));
        return Optional.of(new SpeedFit(
                like, apart(Arrays.copyOfRange(sorted, to, n), like), apart(Arrays.copyOf(sorted, from), like), n));
    }

    private static SlowLaunches apart(double[] ratios, Contrast like) {
        return ratios.length == 0
                ? SlowLaunches.NONE
                : new SlowLaunches(ratios.length, Math.abs(AnytimeInterval.mean(ratios) - like.mean()));
    }

    /** Fast launches against fast ones, and slow against slow where both sides have a second speed. */
    static SpeedFit ofLikeLaunches(SideSpeeds sides) {
        SpeedGroups baseline = sides.baseline();
        SpeedGroups candidate = sides.candidate();
        Contrast.Stratum fast = new Contrast.Stratum(baseline.fast(), candidate.fast());
        boolean slowToo = sides.twoSpeeds() && baseline.slow().length > 0 && candidate.slow().length > 0;
        return new SpeedFit(
                Contrast.unpaired(
                        slowToo
                                ? List.of(fast, new Contrast.Stratum(baseline.slow(), candidate.slow()))
                                : List.of(fast)),
                baseline.slowLaunches(),
                candidate.slowLaunches(),
                baseline.fast().length + baseline.slow().length);
    }

    /** Infinite when it has no bound to give, as is {@link #high}. */
    double low(double threshold) {
        return candidate.explainedBy(baseline, pairs)
                ? contrast.mean() - Math.max(halfWidth(threshold), candidate.lossBeyond(baseline, pairs))
                : Double.NEGATIVE_INFINITY;
    }

    double high(double threshold) {
        return baseline.explainedBy(candidate, pairs)
                ? contrast.mean() + Math.max(halfWidth(threshold), baseline.lossBeyond(candidate, pairs))
                : Double.POSITIVE_INFINITY;
    }

    private double halfWidth(double threshold) {
        return contrast.halfWidth(setsLaunchesApart() ? PRICE_OF_CHOOSING * threshold : threshold);
    }

    boolean setsLaunchesApart() {
        return baseline.count() + candidate.count() > 0;
    }

    /** What so many times the pairs would give, if they were like these. */
    SpeedFit scaled(double factor) {
        return new SpeedFit(contrast.scaled(factor), baseline.scaled(factor), candidate.scaled(factor), pairs * factor);
    }
}
