package dev.paceproof.judge.speed;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Failure;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A stopping rule that makes a candidate pay for each launch that it may have chosen to have thrown away.
 *
 * <p>A candidate that sees that its launch will be slow can fail to start, or disturb the host, and so draw again. The
 * evidence cannot tell that from a flake. Such a <em>second chance</em> is therefore allowed, and costs more pairs before
 * any verdict but {@code slower}: a lucky run of launches that was helped along must go on for longer than it could be
 * helped. No time is made up for the lost launch, so the score stays a measurement.
 */
public record SecondChances(StoppingRule rule) implements StoppingRule {
    /**
     * The pairs that each adds to {@code min_pairs}. A candidate that is slow in half its launches passes once in 16 trials
     * by luck; at this price, refusing its slow launches adds less than one trial in 100 to that.
     */
    private static final int PAIRS_EACH = 4;

    /** Where the baseline failed to start too, the host is flaky. A higher price would make long trials meet a third failed start. */
    private static final int PAIRS_ON_A_FLAKY_HOST = 2;

    /** A pair's times, with the launches that were lost after one block and up to the end of its own. The evidence is that of two sides. */
    public static PairTimes marked(PairTimes times, TrialEvidence evidence, int afterBlock, int throughBlock) {
        int chances = 0;
        int baselineFlakes = 0;
        for (Attempt attempt : evidence.attempts()) {
            if (attempt.block() > afterBlock && attempt.block() <= throughBlock) {
                chances += (int) attempt.flakes().stream()
                        .filter(SecondChances::isPairedCandidate)
                        .count();
                baselineFlakes += (int) attempt.flakes().stream()
                        .filter(flake -> flake.side().equals(Side.BASELINE)
                                && requireNonNull(flake.record().failure()).kind() == Failure.Kind.START)
                        .count();
                if (attempt.setAside()
                        && attempt.launches().stream().anyMatch(SecondChances::isPairedCandidate)
                        && requireNonNull(attempt.closing()).disturbances().stream()
                                .anyMatch(each -> each.side().equals(Side.CANDIDATE) && !each.unrelated())) {
                    chances++;
                }
            }
        }
        return new PairTimes(times.baseline(), times.candidate(), chances, baselineFlakes);
    }

    private static boolean isPairedCandidate(Launch launch) {
        return launch.side().equals(Side.CANDIDATE) && (launch.isFor(Purpose.PAIR) || launch.isFor(Purpose.CONFIRM));
    }

    public static int in(List<PairTimes> pairs) {
        return pairs.stream().mapToInt(PairTimes::secondChances).sum();
    }

    /** The fewest pairs that can pass. It may be more than {@code max_pairs}, or a flake would decide a short trial. */
    public static int fewestPairs(List<PairTimes> pairs, Policy policy) {
        int chances = in(pairs);
        int baselineFlakes = pairs.stream().mapToInt(PairTimes::baselineFlakes).sum();
        return policy.minPairs()
                + (chances == 0 || baselineFlakes == 0
                        ? PAIRS_EACH * chances
                        : PAIRS_ON_A_FLAKY_HOST * (1 + Math.max(0, chances - baselineFlakes)));
    }

    @Override
    public Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime, int rivals) {
        Optional<Verdict> verdict = rule.look(pairs, policy, outOfTime, rivals);
        boolean owes = in(pairs) > 0 && pairs.size() < fewestPairs(pairs, policy) + pairsForSlowLaunches(pairs, policy);
        if (!owes
                || verdict.filter(reached -> reached != Verdict.SLOWER && reached != Verdict.INCONCLUSIVE)
                        .isEmpty()) {
            return verdict;
        }
        return outOfTime ? Optional.of(Verdict.INCONCLUSIVE) : Optional.empty();
    }

    /** The rule excuses one slow launch in eight. Beside a second chance, which may have hidden another, each needs those pairs anew. */
    private int pairsForSlowLaunches(List<PairTimes> pairs, Policy policy) {
        int own = rule.speeds(pairs)
                .map(speeds -> speeds.slowLaunchesOfCandidate() - speeds.slowLaunchesOfBaseline())
                .orElse(0);
        return Math.clamp(
                (long) SlowLaunches.PAIRS_FOR_ONE_OF_ITS_OWN * own,
                0,
                Math.max(0, policy.maxPairs() - fewestPairs(pairs, policy)));
    }

    @Override
    public SpeedEstimate estimate(List<PairTimes> pairs, int rivals) {
        return rule.estimate(pairs, rivals);
    }

    @Override
    public Optional<LaunchSpeeds> speeds(List<PairTimes> pairs) {
        return rule.speeds(pairs);
    }

    @Override
    public OptionalInt morePairsNeeded(List<PairTimes> pairs, Policy policy) {
        return rule.morePairsNeeded(pairs, policy).stream()
                .map(more -> Math.max(more, fewestPairs(pairs, policy) - pairs.size()))
                .findFirst();
    }
}
