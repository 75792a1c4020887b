package dev.paceproof.judge.search;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.SpeedEstimate;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import dev.paceproof.judge.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.DoublePredicate;

/**
 * A stopping rule that also gives up on an estimate which has fallen short. Giving up never makes a false win likelier.
 *
 * @param rivals what the error rate is divided by
 * @param hopeless is shown the estimate's log-ratio at each look that does not decide
 */
public record GivingUp(StoppingRule rule, int rivals, DoublePredicate hopeless) implements StoppingRule {
    @Override
    public Optional<Verdict> look(List<PairTimes> pairs, Policy policy, boolean outOfTime, int others) {
        return rule.look(pairs, policy, outOfTime, rivals * others)
                .or(() -> Optional.of(Verdict.INCONCLUSIVE)
                        .filter(_ -> pairs.size() >= policy.minPairs()
                                && pairs.size() % 2 == 0
                                && hopeless.test(rule.estimate(pairs, 1).logRatio())));
    }

    @Override
    public SpeedEstimate estimate(List<PairTimes> pairs, int others) {
        return rule.estimate(pairs, rivals * others);
    }

    @Override
    public Optional<LaunchSpeeds> speeds(List<PairTimes> pairs) {
        return rule.speeds(pairs);
    }

    @Override
    public OptionalInt morePairsNeeded(List<PairTimes> pairs, Policy policy) {
        return rule.morePairsNeeded(pairs, policy);
    }
}
