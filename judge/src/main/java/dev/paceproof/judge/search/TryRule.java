package dev.paceproof.judge.search;

import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides from screens alone whether a change is worth fresh pairs. Remembered launches only ever give a change up: a win
 * rests on the pairs. So what it gets wrong costs a gain or some launches, and never promotes anything.
 *
 * <p>All figures are the primary metric on the ledger's fixed prompts, and lower is better.
 *
 * @param remembered of the best, from earlier attempts, oldest first
 * @param fresh of the best, from this attempt
 * @param doubted whether the remembered ones must be checked before a change is given up
 */
public record TryRule(
        List<Double> remembered, List<Double> fresh, List<Double> candidate, boolean doubted, double minGain) {
    public enum Move {
        SCREEN_BEST,
        SCREEN_CANDIDATE,
        GIVE_UP,
        PROVE
    }

    public static final int MOST_REMEMBERED = 8;

    /** The best is launched again at least this often. */
    public static final int ATTEMPTS_BETWEEN_CHECKS = 5;

    private static final double USUAL_SCATTER = 0.02;
    private static final double LEAST_DRIFT = 0.06;

    /** The error rate is divided again after this many, so a long run of bad ideas does not add up to a false win. */
    private static final int FAILED_PROOFS_A_RIVAL = 10;

    public static StoppingRule stopping(StoppingRule rule, int failedProofs, double minGain) {
        return new GivingUp(
                rule, 1 + failedProofs / FAILED_PROOFS_A_RIVAL, logRatio -> PairTimes.score(logRatio) < 1.5 * minGain);
    }

    public Move next() {
        if (remembered.isEmpty() && fresh.isEmpty()) {
            return Move.SCREEN_BEST;
        }
        if (candidate.isEmpty()) {
            return Move.SCREEN_CANDIDATE;
        }
        double gain = logGain() + StrictMath.log1p(-minGain);
        if (gain >= (candidate.size() == 1 ? 3 : 0.8) * scatter()) {
            return Move.PROVE;
        }
        if (gain >= 0 && candidate.size() == 1) {
            return Move.SCREEN_CANDIDATE;
        }
        return doubted && fresh.isEmpty() ? Move.SCREEN_BEST : Move.GIVE_UP;
    }

    /** The newest launches of the best, for the next attempt to go by. */
    public List<Double> memory() {
        List<Double> all = Stream.concat(remembered.stream(), fresh.stream()).toList();
        return all.subList(Math.max(0, all.size() - MOST_REMEMBERED), all.size());
    }

    /** Above zero when the candidate's screens beat the best's. */
    public double logGain() {
        return candidate.stream()
                .mapToDouble(own -> mean(reference(own)) - StrictMath.log(own))
                .average()
                .orElse(0);
    }

    /** Whether the candidate looks so much worse that a slower host would explain it as well. */
    public boolean looksMuchWorse() {
        return !candidate.isEmpty() && logGain() < -LEAST_DRIFT;
    }

    /** The ratio of the best's fresh launch to the remembered ones, where they no longer hold. */
    public OptionalDouble drift() {
        return remembered.isEmpty() || fresh.isEmpty() || twoSpeeds() || alike(remembered.getLast(), fresh.getFirst())
                ? OptionalDouble.empty()
                : OptionalDouble.of(fresh.getFirst() / remembered.getLast());
    }

    /** On a host of two speeds, the launches of the speed nearest to this one. Otherwise, those since the last drift. */
    private List<Double> reference(double own) {
        List<Double> all = memory();
        if (twoSpeeds()) {
            double nearest =
                    Collections.min(all, Comparator.comparingDouble(each -> Math.abs(StrictMath.log(each / own))));
            return all.stream().filter(each -> alike(each, nearest)).toList();
        }
        return all.reversed().stream()
                .takeWhile(each -> alike(each, all.getLast()))
                .toList();
    }

    /** A drift goes one way. A speed that comes back after another is one of two. */
    private boolean twoSpeeds() {
        List<Double> all = memory();
        return IntStream.range(1, all.size())
                .anyMatch(i -> Math.abs(StrictMath.log(all.get(i) / all.get(i - 1))) > 3 * LEAST_DRIFT
                        && all.subList(0, i).stream().anyMatch(earlier -> alike(earlier, all.get(i))));
    }

    private double scatter() {
        double[] logs = reference(candidate.getFirst()).stream()
                .mapToDouble(StrictMath::log)
                .toArray();
        double squares = logs.length < 2 ? 0 : (logs.length - 1) * StrictMath.pow(AnytimeInterval.deviation(logs), 2);
        // The usual scatter counts as three more launches, since a few can agree by chance.
        return Math.sqrt((squares + 3 * USUAL_SCATTER * USUAL_SCATTER) / (logs.length + 2));
    }

    private static boolean alike(double one, double other) {
        return Math.abs(StrictMath.log(one / other)) <= 1.5 * LEAST_DRIFT;
    }

    private static double mean(List<Double> figures) {
        return figures.stream().mapToDouble(StrictMath::log).average().orElseThrow();
    }
}
