package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Traffic;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.trial.Attempt;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.repeats.CutLoad;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import java.util.List;

/**
 * What one attempt at a block will do: a pure function of the evidence so far.
 *
 * @param seed of its prompts and arrivals; fresh for each attempt, since a server behind a URL remembers the last
 * @param topUp untimed requests that bring the answers to score up to this pair's share
 * @param greedyRepeats how many prompts of a sampled load are asked again greedily, at the least
 * @param longChecks whether sampling and the suites run
 * @param chatAndGrid whether a qualification's chat and throughput grid do
 * @param baselineKnown whether two of the baseline's launches have answered the canaries after their load
 * @param start what a qualification's launches start from
 */
public record BlockPlan(
        int block,
        int attempt,
        Purpose purpose,
        List<String> order,
        long seed,
        int topUp,
        int greedyRepeats,
        boolean longChecks,
        boolean chatAndGrid,
        boolean baselineKnown,
        StartState start) {
    private static final int REQUESTS_FOR_EACH_RIDER = 8;
    /** With fewer in a whole trial, not even a candidate that gets every one wrong would fail. */
    private static final int FEWEST_RIDERS = 5;

    private static final int TOKENS_THAT_A_RIDER_NEEDS = 16;

    /** The next block, with nothing added to its purpose. */
    public static BlockPlan next(TrialEvidence evidence, Purpose purpose, List<String> order) {
        int block = evidence.lastBlock() + 1;
        int attempt = 1
                + evidence.attempts().stream()
                        .filter(earlier -> earlier.block() == block)
                        .mapToInt(Attempt::number)
                        .max()
                        .orElse(0);
        return new BlockPlan(
                block,
                attempt,
                purpose,
                order,
                Seeds.derive(evidence.header().seed(), "block", block, attempt),
                0,
                0,
                false,
                false,
                evidence.closedBlocks().size() > 1
                        && evidence.launches(evidence.spec().baselineName()).stream()
                                        .filter(launch -> LaunchPair.sound(launch)
                                                && !launch.requests(Phase.CANARY_AFTER)
                                                        .isEmpty())
                                        .count()
                                >= 2,
                StartState.STEADY);
    }

    /** A pair for a candidate that has had no screen, and has been judged so far as given. */
    public static BlockPlan pair(TrialEvidence evidence, List<String> order, Judgement soFar) {
        BlockPlan bare = next(evidence, Purpose.PAIR, order);
        int pairs = soFar.pairs().size();
        SampledLoad sampled = SampledLoad.ofPair(evidence.spec(), soFar.rules(), soFar.pairs());
        TrialSpec spec = evidence.spec().with(CutLoad.workload(evidence, soFar.rules()));
        // Cheap checks first: the long ones wait for the second pair, since broken output ends a trial in the first.
        return new BlockPlan(
                bare.block,
                bare.attempt,
                Purpose.PAIR,
                order,
                bare.seed,
                Math.max(topUp(spec, soFar.sample().answers().size()), beyondLoad(spec, sampled.sampledAnswers())),
                sampled.greedyAnswers(),
                soFar.screenAndPairs().size() == (evidence.spec().policy().untimed() || evidence.beganQuick() ? 0 : 1),
                pairs < evidence.spec().policy().minPairs(),
                bare.baselineKnown,
                bare.start);
    }

    /** Every screen has the same prompts. A side's later ones, such as the baseline's last, repeat only the timed load. */
    public static BlockPlan screen(TrialEvidence evidence, RuleSet rules, String side, boolean opening) {
        boolean checked = opening
                && evidence.attempts().stream()
                        .noneMatch(attempt ->
                                attempt.setAside() && attempt.launch(side).isPresent());
        BlockPlan bare = next(evidence, Purpose.SCREEN, List.of(side));
        return new BlockPlan(
                bare.block,
                bare.attempt,
                Purpose.SCREEN,
                bare.order,
                Seeds.derive(evidence.header().seed(), "screen"),
                checked ? screenTopUp(evidence.spec(), rules) : 0,
                checked ? SampledLoad.ofScreen(evidence.spec(), rules).greedyAnswers() : 0,
                checked,
                false,
                bare.baselineKnown,
                bare.start);
    }

    /** The same work, as the next block of a search of which this one's evidence was a part. */
    public BlockPlan within(TrialEvidence search, Purpose use, List<String> sides, boolean checked) {
        BlockPlan bare = next(search, use, sides);
        return new BlockPlan(
                bare.block,
                bare.attempt,
                use,
                sides,
                bare.seed,
                topUp,
                greedyRepeats,
                checked,
                false,
                baselineKnown,
                start);
    }

    /** One launch of a search, on the prompts of that seed, with none of the long checks. */
    public static BlockPlan look(TrialEvidence evidence, String side, long promptSeed, int topUp) {
        BlockPlan bare = next(evidence, Purpose.SCREEN, List.of(side));
        return new BlockPlan(
                bare.block,
                bare.attempt,
                Purpose.SCREEN,
                bare.order,
                promptSeed,
                topUp,
                0,
                false,
                false,
                false,
                bare.start);
    }

    public BlockPlan from(StartState state) {
        return new BlockPlan(
                block,
                attempt,
                purpose,
                order,
                seed,
                topUp,
                greedyRepeats,
                longChecks,
                chatAndGrid,
                baselineKnown,
                state);
    }

    public static BlockPlan check(long seed) {
        return new BlockPlan(
                1, 1, Purpose.CHECK, List.of(Side.CANDIDATE), seed, 0, 0, true, false, false, StartState.STEADY);
    }

    public static int topUp(TrialSpec spec, int sampledSoFar) {
        Policy policy = spec.policy();
        return beyondLoad(
                spec,
                Math.min(policy.scoredAnswersPerPair(), policy.minScoredAnswers() - sampledSoFar) + policy.maxFailed());
    }

    /** That of a trial's first pair. */
    public static int firstTopUp(TrialSpec spec, RuleSet rules) {
        return Math.max(
                topUp(spec, 0),
                beyondLoad(spec, SampledLoad.ofPair(spec, rules, List.of()).sampledAnswers()));
    }

    /** A screen gives all the answers that a pass needs. */
    public static int screenTopUp(TrialSpec spec, RuleSet rules) {
        return beyondLoad(
                spec,
                Math.max(
                        spec.policy().minScoredAnswers() + spec.policy().maxFailed(),
                        SampledLoad.ofScreen(spec, rules).sampledAnswers()));
    }

    private static int beyondLoad(TrialSpec spec, int wanted) {
        Traffic traffic = spec.workload().traffic();
        Integer requests = traffic.requests();
        // A duration or a trace may end the load after any number of requests.
        boolean counted =
                requests != null && traffic.durationMs() == null && traffic.arrivals() != Traffic.Arrivals.TRACE;
        return Math.max(0, wanted - (counted ? requireNonNull(requests) : 0));
    }

    /** How many of each launch's timed requests carry a canary. A user's own prompts are never changed. */
    public static int riders(TrialSpec spec, RuleSet rules) {
        Workload workload = spec.workload();
        Prompts prompts = workload.prompts();
        int riders = Math.min(
                spec.checks().riders(),
                requireNonNullElse(workload.traffic().requests(), Integer.MAX_VALUE) / REQUESTS_FOR_EACH_RIDER);
        if (riders > 0 && rules.asks(Procedure.ENOUGH_RIDERS) && !spec.policy().untimed()) {
            riders = Math.max(riders, Math.ceilDiv(FEWEST_RIDERS, spec.policy().minPairs()));
        }
        boolean fits = prompts.dataset() == null
                && prompts.turns() == 1
                && prompts.outputTokens() >= TOKENS_THAT_A_RIDER_NEEDS
                && !workload.request().samples();
        return fits && riders * spec.policy().minPairs() >= FEWEST_RIDERS ? riders : 0;
    }

    /** The fewest timed requests that carry this spec's riders. */
    static int requestsForRiders(TrialSpec spec, RuleSet rules) {
        return REQUESTS_FOR_EACH_RIDER
                * Math.min(
                        riders(spec, rules),
                        Math.ceilDiv(FEWEST_RIDERS, spec.policy().minPairs()));
    }

    public boolean paired() {
        return purpose == Purpose.PAIR || purpose == Purpose.CONFIRM;
    }
}
