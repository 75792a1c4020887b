package dev.paceproof.judge.speed;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The stopping rule of judge 3. Like {@link AnytimeStopping}, it reads the verdict off an interval that holds at all
 * looks together. The interval is what two such tests leave between them, each with half of the 5%:
 *
 * <ul>
 *   <li>The paired test takes the pairs' log-ratios. Whatever both launches of a pair share, such as its prompts or a
 *       slow hour of the host, cancels.
 *   <li>The unpaired test takes each side's launches as a sample. It has twice the degrees of freedom, which is what
 *       decides at four pairs. What a pair shares widens it and does not bias it, since the order cancels drift.
 * </ul>
 *
 * <p><b>Error bound.</b> If the logarithms of the launches' times are independent and normal, with one variance, then by
 * Ville's inequality each test ever excludes the true log-ratio with a chance of at most 2.5%. So any verdict is false
 * with a chance of at most 5%, divided by the rivals. The tests are two-sided and a false win is on one side only, which
 * halves its chance. The bound covers every number of pairs at once, so it also holds for a run that is resumed with a
 * larger budget: no threshold here may ever depend on the budget.
 *
 * <p><b>Stalls and two speeds</b> are far from normal, and one such launch would widen both tests for many pairs. So
 * launches that a clear gap sets apart ({@link SpeedGroups}) are compared with their like or left out, and the paired
 * test is also made on the like pairs alone. {@link SpeedFit} keeps a side from profiting by slow launches of its own.
 * These choices depend on the data, so the bound is not proved for them; docs/calibration.md has the measured rates.
 *
 * <p><b>The price.</b> Four pairs cannot see what four launches do not show. A candidate that is slow in half its
 * launches shows none once in 16 trials. Where both sides have two speeds, all four of the baseline's launches are slow
 * and all of the candidate's fast once in 256, and no threshold tells that from a large gain. That is why only the first
 * of several rivals is judged at the fewest pairs, and the others wait for two more.
 */
public final class LikeWithLikeStopping implements StoppingRule {
    /** For each of the two tests. */
    private static final double THRESHOLD = 40;

    private static final int MOST_PAIRS_FORESEEN = 2000;

    @Override
    public SpeedEstimate estimate(List<PairTimes> pairs, int rivals) {
        return pairs.isEmpty() ? new SpeedEstimate(Double.NaN, Optional.empty()) : combine(fits(pairs), rivals);
    }

    @Override
    public Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime, int rivals) {
        int n = pairs.size();
        boolean ended = outOfTime || n >= policy.maxPairs();
        // Only at an even count has each side gone first equally often.
        List<PairTimes> balanced = PairTimes.balanced(pairs);
        int fewest = Math.max(
                policy.minPairs(), Policy.FEWEST_PAIRS + (!ended && rivals > ErrorShares.OF_THE_FIRST ? 2 : 0));
        Optional<Verdict> verdict = balanced.size() < fewest || (n % 2 == 1 && !ended)
                ? Optional.empty()
                : estimate(balanced, rivals)
                        .interval()
                        .flatMap(interval -> AnytimeStopping.decide(interval, policy, ended));
        return ended ? verdict.or(() -> Optional.of(Verdict.INCONCLUSIVE)) : verdict;
    }

    @Override
    public OptionalInt morePairsNeeded(List<PairTimes> pairs, Policy policy) {
        int done = pairs.size();
        if (done < 2) {
            return OptionalInt.empty();
        }
        List<SpeedFit> fits = fits(pairs);
        return IntStream.rangeClosed(Math.max(done + 1, policy.minPairs()), MOST_PAIRS_FORESEEN)
                .filter(n -> n % 2 == 0)
                .filter(n -> combine(
                                fits.stream()
                                        .map(fit -> fit.scaled(n / (double) done))
                                        .toList(),
                                1)
                        .interval()
                        .flatMap(interval -> AnytimeStopping.decide(interval, policy, true))
                        .isPresent())
                .map(n -> n - done)
                .findFirst();
    }

    @Override
    public Optional<LaunchSpeeds> speeds(List<PairTimes> pairs) {
        if (pairs.size() < Policy.FEWEST_PAIRS) {
            return Optional.empty();
        }
        List<SpeedFit> fits = fits(pairs);
        SideSpeeds sides = SideSpeeds.of(pairs);
        SpeedFit scored = scored(fits);
        SpeedFit shown = !sides.twoSpeeds() && scored.setsLaunchesApart() ? scored : SpeedFit.ofLikeLaunches(sides);
        // One quick launch among many that scatter widely is neither a speed nor a stall.
        boolean few = 2 * Math.max(shown.baseline().count(), shown.candidate().count()) <= pairs.size();
        if (!shown.setsLaunchesApart() || !(few || sides.twoSpeeds() || scored.setsLaunchesApart())) {
            return Optional.empty();
        }
        return Optional.of(new LaunchSpeeds(
                sides.twoSpeeds() ? LaunchSpeeds.Pattern.TWO_SPEEDS : LaunchSpeeds.Pattern.STALLS,
                scored.setsLaunchesApart(),
                PairTimes.score(fits.getFirst().contrast().mean()),
                shown.baseline().among(pairs, PairTimes::baseline),
                shown.candidate().among(pairs, PairTimes::candidate)));
    }

    /** That of all pairs comes first. */
    private static List<SpeedFit> fits(List<PairTimes> pairs) {
        double[] ratios = PairTimes.logRatios(pairs);
        List<SpeedFit> fits = new ArrayList<>();
        fits.add(SpeedFit.ofAllPairs(ratios));
        fits.add(SpeedFit.ofLikeLaunches(SideSpeeds.of(pairs)));
        SpeedFit.ofLikePairs(ratios).ifPresent(fits::add);
        return fits;
    }

    private static SpeedEstimate combine(List<SpeedFit> fits, int rivals) {
        List<SpeedFit> trusted = agree(fits) ? fits : fits.subList(0, 1);
        double threshold = THRESHOLD * rivals;
        double low = highestLow(trusted, threshold).low(threshold);
        double high = lowestHigh(trusted, threshold);
        return new SpeedEstimate(
                scored(fits).contrast().mean(),
                Double.isFinite(low) && Double.isFinite(high)
                        ? Optional.of(new AnytimeInterval(low, high))
                        : Optional.empty());
    }

    /** The score comes from the fit that gives the lower bound, since a pass rests on that. */
    private static SpeedFit scored(List<SpeedFit> fits) {
        SpeedFit best = highestLow(fits, THRESHOLD);
        return best.setsLaunchesApart() && agree(fits) ? best : fits.getFirst();
    }

    /** If they do not, the slow launches are no accident of the host's, and only the fit of all pairs is trusted. */
    private static boolean agree(List<SpeedFit> fits) {
        return highestLow(fits, THRESHOLD).contrast().mean() <= lowestHigh(fits, THRESHOLD);
    }

    private static SpeedFit highestLow(List<SpeedFit> fits, double threshold) {
        return Collections.max(fits, Comparator.comparingDouble(fit -> fit.low(threshold)));
    }

    private static double lowestHigh(List<SpeedFit> fits, double threshold) {
        return fits.stream().mapToDouble(fit -> fit.high(threshold)).min().orElseThrow();
    }
}
