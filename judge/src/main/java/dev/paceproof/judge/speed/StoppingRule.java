package dev.paceproof.judge.speed;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Turns the pairs' times into a verdict on speed, or asks for more. */
public interface StoppingRule {
    /**
     * Nothing means that another pair should be run.
     *
     * @param outOfTime whether the time budget has ended; the budget of pairs is read from the policy
     * @param rivals how many candidates share the error rate
     */
    Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime, int rivals);

    /** For a candidate with no rivals. */
    default Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime) {
        return look(pairs, policy, outOfTime, 1);
    }

    /** The figure that a verdict on these pairs rests on. With no pairs, its ratio is not a number. */
    SpeedEstimate estimate(List<PairTimes> pairs, int rivals);

    /** Nothing when the launches kept to one speed, or the rule does not tell speeds apart. */
    default Optional<LaunchSpeeds> speeds(List<PairTimes> pairs) {
        return Optional.empty();
    }

    /** How many more pairs would decide if the mean and the scatter stayed as they are. */
    OptionalInt morePairsNeeded(List<PairTimes> pairs, Policy policy);
}
