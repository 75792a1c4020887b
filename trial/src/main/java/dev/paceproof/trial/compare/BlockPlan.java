package dev.paceproof.trial.compare;

import static java.util.Objects.requireNonNull;

import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.spec.Checks;
import dev.paceproof.core.spec.Policy;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.spec.Traffic;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.core.stats.Seeds;
import dev.paceproof.core.trial.Attempt;
import dev.paceproof.core.trial.LaunchOrder;
import dev.paceproof.core.trial.TrialEvidence;
import java.util.List;

/**
 * What one attempt at a block will do: a pure function of the evidence so far.
 *
 * @param seed of its prompts and arrivals; fresh for each attempt, since a server behind a URL remembers the last
 * @param topUp untimed requests that bring the answers to score up to this pair's share
 * @param suites those that have yet to run on both sides
 */
record BlockPlan(int block, int attempt, List<String> order, long seed, int topUp, List<Checks.Suite> suites) {

    static BlockPlan next(TrialEvidence evidence, Judgement judgement) {
        int block = evidence.closedBlocks().size() + 1;
        int attempt = 1
                + evidence.attempts().stream()
                        .filter(earlier -> earlier.block() == block)
                        .mapToInt(Attempt::number)
                        .max()
                        .orElse(0);
        long seed = Seeds.derive(evidence.header().seed(), "block", block, attempt);
        if (judgement.step() == Judgement.Step.SCORE) {
            return new BlockPlan(block, attempt, List.of(Side.BASELINE), seed, 0, List.of());
        }
        TrialSpec spec = evidence.spec();
        int pairs = judgement.pairs().size();
        // Cheap checks first: the long suites wait for the second pair, since broken output ends a trial in the first.
        List<Checks.Suite> suites = pairs == 1 ? spec.checks().suites() : List.of();
        return new BlockPlan(
                block,
                attempt,
                LaunchOrder.of(evidence.header().seed(), pairs),
                seed,
                topUp(spec, judgement.sample().answers().size()),
                suites);
    }

    static int topUp(TrialSpec spec, int sampledSoFar) {
        Policy policy = spec.policy();
        int wanted = Math.min(policy.scoredAnswersPerPair(), policy.minScoredAnswers() - sampledSoFar);
        Traffic traffic = spec.workload().traffic();
        Integer requests = traffic.requests();
        // A duration or a trace may end the load after any number of requests.
        boolean counted =
                requests != null && traffic.durationMs() == null && traffic.arrivals() != Traffic.Arrivals.TRACE;
        return Math.max(0, wanted - (counted ? requireNonNull(requests) : 0));
    }

    boolean paired() {
        return order.size() > 1;
    }
}
