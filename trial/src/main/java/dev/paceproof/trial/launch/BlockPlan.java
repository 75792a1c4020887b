package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.core.gates.RiderGate;
import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.spec.Policy;
import dev.paceproof.core.spec.Prompts;
import dev.paceproof.core.spec.Side;
import dev.paceproof.core.spec.Traffic;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.core.spec.Workload;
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
 * @param longChecks whether sampling and the suites run
 */
public record BlockPlan(
        int block, int attempt, Purpose purpose, List<String> order, long seed, int topUp, boolean longChecks) {
    private static final int REQUESTS_FOR_EACH_RIDER = 8;
    private static final int TOKENS_THAT_A_RIDER_NEEDS = 16;

    public enum Purpose {
        PAIR,
        /** The baseline alone scores what the pairs have left. */
        SCORING,
        /** One server answers every check. Nothing is timed, and its answers may become a reference. */
        CHECK
    }

    public static BlockPlan next(TrialEvidence evidence, Judgement judgement) {
        int block = evidence.closedBlocks().size() + 1;
        int attempt = 1
                + evidence.attempts().stream()
                        .filter(earlier -> earlier.block() == block)
                        .mapToInt(Attempt::number)
                        .max()
                        .orElse(0);
        long seed = Seeds.derive(evidence.header().seed(), "block", block, attempt);
        if (judgement.step() == Judgement.Step.SCORE) {
            return new BlockPlan(block, attempt, Purpose.SCORING, List.of(Side.BASELINE), seed, 0, false);
        }
        int pairs = judgement.pairs().size();
        // Cheap checks first: the long ones wait for the second pair, since broken output ends a trial in the first.
        return new BlockPlan(
                block,
                attempt,
                Purpose.PAIR,
                LaunchOrder.of(evidence.header().seed(), pairs),
                seed,
                topUp(evidence.spec(), judgement.sample().answers().size()),
                pairs == 1);
    }

    public static BlockPlan check(long seed) {
        return new BlockPlan(1, 1, Purpose.CHECK, List.of(Side.CANDIDATE), seed, 0, true);
    }

    public static int topUp(TrialSpec spec, int sampledSoFar) {
        Policy policy = spec.policy();
        int wanted = Math.min(policy.scoredAnswersPerPair(), policy.minScoredAnswers() - sampledSoFar);
        Traffic traffic = spec.workload().traffic();
        Integer requests = traffic.requests();
        // A duration or a trace may end the load after any number of requests.
        boolean counted =
                requests != null && traffic.durationMs() == null && traffic.arrivals() != Traffic.Arrivals.TRACE;
        return Math.max(0, wanted - (counted ? requireNonNull(requests) : 0));
    }

    /** How many of each launch's timed requests carry a canary. A user's own prompts are never changed. */
    public static int riders(TrialSpec spec) {
        Workload workload = spec.workload();
        Prompts prompts = workload.prompts();
        int riders = Math.min(
                spec.checks().riders(),
                requireNonNullElse(workload.traffic().requests(), Integer.MAX_VALUE) / REQUESTS_FOR_EACH_RIDER);
        boolean fits = prompts.dataset() == null
                && prompts.turns() == 1
                && prompts.outputTokens() >= TOKENS_THAT_A_RIDER_NEEDS
                && !workload.request().samples();
        return fits && riders * spec.policy().minPairs() >= RiderGate.FEWEST ? riders : 0;
    }

    public boolean paired() {
        return purpose == Purpose.PAIR;
    }
}
