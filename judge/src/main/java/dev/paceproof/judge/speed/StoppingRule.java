package dev.paceproof.judge.speed;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Turns the pairs' times into a verdict on speed, or asks for more. */
public final class StoppingRule {
    private static final int MOST_PAIRS_FORESEEN = 2000;

    private StoppingRule() {}

    /**
     * Nothing means that another pair should be run.
     *
     * @param outOfTime whether the time budget has ended; the budget of pairs is read from the policy
     */
    public static Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime) {
        return look(pairs, policy, outOfTime, 1);
    }

    /** The same for one of several candidates, among which the error rate is divided. */
    public static Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime, int rivals) {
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

    /** How many more pairs would decide if the mean and the scatter stayed as they are. */
    public static OptionalInt morePairsNeeded(List<PairTimes> pairs, Policy policy) {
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

    private static Optional<Verdict> decide(AnytimeInterval interval, Policy policy, boolean ended) {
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

    /** The highest rate of a rare event that this many draws miss at least 5% of the time. */
    public static double rateNotExcluded(int draws) {
        return 1 - StrictMath.pow(0.05, 1.0 / draws);
    }
}
