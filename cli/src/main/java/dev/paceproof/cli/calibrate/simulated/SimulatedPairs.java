package dev.paceproof.cli.calibrate.simulated;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/** Fresh pairs of two simulated sides, until a rule decides. */
record SimulatedPairs(Verdict verdict, List<PairTimes> pairs) {
    static SimulatedPairs run(
            StoppingRule rule, Policy policy, DoubleSupplier noise, double baselineTime, double candidateTime) {
        List<PairTimes> pairs = new ArrayList<>();
        Optional<Verdict> verdict = Optional.empty();
        while (verdict.isEmpty()) {
            Map<String, Double> luck = new HashMap<>();
            RuleSets.RELEASED
                    .latest()
                    .order(0, pairs.size())
                    .forEach(side -> luck.put(side, Math.exp(noise.getAsDouble())));
            pairs.add(new PairTimes(
                    baselineTime * requireNonNull(luck.get(Side.BASELINE)),
                    candidateTime * requireNonNull(luck.get(Side.CANDIDATE))));
            verdict = rule.look(pairs, policy, false);
        }
        return new SimulatedPairs(verdict.get(), pairs);
    }

    int launches() {
        return 2 * pairs.size();
    }
}
