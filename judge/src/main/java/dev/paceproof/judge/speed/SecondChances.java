package dev.paceproof.judge.speed;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Attempt;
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
    /** The pairs that are added to {@code min_pairs} for each. */
    public static final int PAIRS_EACH = 2;

    /** How many the candidate had after one block, up to the end of another. The evidence is that of two sides. */
    public static int between(TrialEvidence evidence, int afterBlock, int throughBlock) {
        int chances = 0;
        for (Attempt attempt : evidence.attempts()) {
            if (attempt.block() > afterBlock && attempt.block() <= throughBlock) {
                chances += (int) attempt.flakes().stream()
                        .filter(SecondChances::isPairedCandidate)
                        .count();
                if (attempt.setAside()
                        && attempt.launches().stream().anyMatch(SecondChances::isPairedCandidate)
                        && requireNonNull(attempt.closing()).disturbances().stream()
                                .anyMatch(each -> each.side().equals(Side.CANDIDATE) && !each.unrelated())) {
                    chances++;
                }
            }
        }
        return chances;
    }

    private static boolean isPairedCandidate(Launch launch) {
        return launch.side().equals(Side.CANDIDATE) && (launch.isFor(Purpose.PAIR) || launch.isFor(Purpose.CONFIRM));
    }

    public static int in(List<PairTimes> pairs) {
        return pairs.stream().mapToInt(PairTimes::secondChances).sum();
    }

    /** The fewest pairs that can pass. It may be more than {@code max_pairs}, or a flake would decide a short trial. */
    public static int fewestPairs(List<PairTimes> pairs, Policy policy) {
        return policy.minPairs() + PAIRS_EACH * in(pairs);
    }

    @Override
    public Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime, int rivals) {
        Optional<Verdict> verdict = rule.look(pairs, policy, outOfTime, rivals);
        boolean owes = in(pairs) > 0 && pairs.size() < fewestPairs(pairs, policy);
        if (!owes
                || verdict.filter(reached -> reached != Verdict.SLOWER && reached != Verdict.INCONCLUSIVE)
                        .isEmpty()) {
            return verdict;
        }
        return outOfTime ? Optional.of(Verdict.INCONCLUSIVE) : Optional.empty();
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
