package dev.paceproof.judge.speed;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The stopping rule of judge 1.
 *
 * <p>A trial looks at its data after every second pair, and stops at the first look that decides. With an ordinary
 * confidence interval, each look would be another chance of a false win. So the mean of the pairs' log-ratios gets an
 * {@link AnytimeInterval}, which holds at all looks together, and the verdict is read off where that interval lies
 * against the policy's minimum gain and tolerance. The chance of ever calling a candidate faster that is not is then
 * at most 5%, divided among the rivals, so long as the log-ratios are independent and near normal. It is far lower in
 * practice, since a win must also clear the minimum gain; docs/calibration.md has the rates under other noise.
 *
 * <p>Only an even number of pairs is judged, because each second pair mirrors the order of the one before, which
 * cancels steady drift. Launches that fall into two speeds are far from normal, and a few of them can agree by chance,
 * so those need twice the fewest pairs. The price of the guarantee is that one stalled launch widens the interval for
 * many pairs to come, and that nothing is decided before the fourth pair.
 */
public final class AnytimeStopping implements StoppingRule {
    private static final int MOST_PAIRS_FORESEEN = 2000;

    @Override
    public SpeedEstimate estimate(List<PairTimes> pairs, int rivals) {
        double[] ratios = PairTimes.logRatios(pairs);
        return new SpeedEstimate(AnytimeInterval.mean(ratios), AnytimeInterval.of(ratios, rivals));
    }

    @Override
    public Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime, int rivals) {
        int n = pairs.size();
        boolean ended = outOfTime || n >= policy.maxPairs();
        // Only at an even count has each side gone first equally often.
        List<PairTimes> balanced = PairTimes.balanced(pairs);
        int fewest = !ended && TwoSpeeds.onEitherSide(balanced) ? 2 * policy.minPairs() : policy.minPairs();
        Optional<Verdict> verdict = balanced.size() < fewest || (n % 2 == 1 && !ended)
                ? Optional.empty()
                : AnytimeInterval.of(PairTimes.logRatios(balanced), rivals)
                        .flatMap(interval -> decide(interval, policy, ended));
        return ended ? verdict.or(() -> Optional.of(Verdict.INCONCLUSIVE)) : verdict;
    }

    @Override
    public OptionalInt morePairsNeeded(List<PairTimes> pairs, Policy policy) {
        if (pairs.size() < 2) {
            return OptionalInt.empty();
        }
        double[] ratios = PairTimes.logRatios(pairs);
        double mean = AnytimeInterval.mean(ratios);
        double deviation = AnytimeInterval.deviation(ratios);
        return IntStream.rangeClosed(Math.max(pairs.size() + 1, policy.minPairs()), MOST_PAIRS_FORESEEN)
                .filter(n -> n % 2 == 0)
                .filter(n -> AnytimeInterval.of(n, mean, deviation)
                        .flatMap(interval -> decide(interval, policy, true))
                        .isPresent())
                .map(n -> n - pairs.size())
                .findFirst();
    }

    static Optional<Verdict> decide(AnytimeInterval interval, Policy policy, boolean ended) {
        double low = PairTimes.score(interval.low());
        double high = PairTimes.score(interval.high());
        if (low > policy.minGain()) {
            return Optional.of(Verdict.FASTER);
        }
        if (policy.require() == Policy.Requirement.NOT_SLOWER) {
            if (low > -policy.tolerance()) {
                return Optional.of(Verdict.NOT_SLOWER);
            }
            return high < -policy.tolerance() ? Optional.of(Verdict.SLOWER) : Optional.empty();
        }
        if (high < -policy.minGain()) {
            return Optional.of(Verdict.SLOWER);
        }
        boolean inside = low > -policy.tolerance() && high < policy.tolerance();
        return inside && (high < policy.minGain() || ended) ? Optional.of(Verdict.EQUIVALENT) : Optional.empty();
    }
}
