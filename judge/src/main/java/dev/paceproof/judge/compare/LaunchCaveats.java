package dev.paceproof.judge.compare;

import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Slicing;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.Verdict;
import java.util.Optional;

/** What the launches' speeds were, and what so few of them cannot exclude. */
final class LaunchCaveats {
    private static final int BISECTIONS = 50;

    /** With more, a candidate that is slow in half its launches hides that in under 1% of trials. */
    private static final int MOST_PAIRS_THAT_MISS_HALF = 6;

    private static final double SCATTER_OF_A_NOISY_HOST = 0.05;

    private LaunchCaveats() {}

    static Optional<LaunchSpeeds> speeds(Judgement judgement) {
        return judgement.rules.stopping().speeds(judgement.times);
    }

    static boolean tookTurns(Judgement judgement) {
        return judgement.baseline.phases().anyMatch(load -> !load.slicesUs().isEmpty());
    }

    /**
     * Turns cancel what the host does to both sides, and not what differs from one launch to the next. So they are
     * suggested where the host was seen to be busy, or where the pairs scatter more than launches on a quiet host do.
     */
    static Optional<String> suggestTurns(Judgement judgement, boolean hostWasBusy) {
        boolean noisy = hostWasBusy
                || !DisturbedBlock.allOf(judgement.evidence).isEmpty()
                || (judgement.times.size() > 1
                        && speeds(judgement).isEmpty()
                        && AnytimeInterval.deviation(PairTimes.logRatios(judgement.times)) > SCATTER_OF_A_NOISY_HOST);
        return Optional.of(
                        "A noisy host may have left this undecided. If both sides fit in memory together, run it again with --interleave, so that they take short turns and meet the same noise.")
                .filter(_ -> noisy
                        && judgement.rules.asks(Procedure.TAKING_TURNS)
                        && judgement.step() == Judgement.Step.STOP
                        && judgement.verdict() == Verdict.INCONCLUSIVE
                        && !judgement.times.isEmpty()
                        && !tookTurns(judgement)
                        && judgement.evidence.header().kind().equals(Job.COMPARE.kind())
                        && !(Slicing.of(judgement.evidence.spec().workload()) instanceof Slicing.Whole));
    }

    /** The highest share of slow launches under which the candidate shows no more than it did in 5% of trials. */
    static double oddLaunchRate(Judgement judgement) {
        int pairs = judgement.times.size();
        int slow = slowLaunches(judgement);
        if (slow == 0) {
            return Caveats.rateNotExcluded(pairs);
        }
        double low = 0;
        double high = 1;
        for (int i = 0; i < BISECTIONS; i++) {
            double share = (low + high) / 2;
            if (chanceOfAtMost(slow, pairs, share) > 0.05) {
                low = share;
            } else {
                high = share;
            }
        }
        return low;
    }

    static String limit(Judgement judgement) {
        int pairs = judgement.times.size();
        int slow = slowLaunches(judgement);
        String lead = "The verdict describes typical launches: " + Format.counted(pairs, "pair");
        String share = Caveats.wholePercent(oddLaunchRate(judgement));
        if (slow > 0) {
            return lead + " cannot exclude that the candidate is slow in up to " + share
                    + " of its launches, as it was in " + slow + " of these.";
        }
        boolean worthSaying = judgement.rules.asks(Procedure.LAUNCHES_DESCRIBED)
                && pairs >= Policy.FEWEST_PAIRS
                && pairs <= MOST_PAIRS_THAT_MISS_HALF;
        return lead + " cannot exclude that up to " + share + " of launches behave differently."
                + (worthSaying
                        ? " A candidate that is much slower in half its launches shows none of them in "
                                + Caveats.wholePercent(StrictMath.pow(0.5, pairs))
                                + " of trials this short. Raise min_pairs where that matters."
                        : "");
    }

    private static int slowLaunches(Judgement judgement) {
        return speeds(judgement).map(LaunchSpeeds::slowLaunchesOfCandidate).orElse(0);
    }

    /** In logarithms, since the first terms of a long trial are too small for a double. */
    private static double chanceOfAtMost(int most, int draws, double share) {
        double logTerm = draws * StrictMath.log1p(-share);
        double sum = 0;
        for (int k = 0; k <= most; k++) {
            sum += StrictMath.exp(logTerm);
            logTerm += StrictMath.log((draws - k) / (k + 1.0) * share / (1 - share));
        }
        return sum;
    }
}
