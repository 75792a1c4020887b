package dev.paceproof.trial.launch;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import java.util.IntSummaryStatistics;
import java.util.List;

/**
 * The untimed requests that a sampled load needs in one block.
 *
 * @param sampledAnswers how many the sampler's test needs, the timed ones included
 * @param greedyAnswers how many of the load's prompts are asked again greedily
 */
record SampledLoad(int sampledAnswers, int greedyAnswers) {
    private static final SampledLoad NOTHING = new SampledLoad(0, 0);

    /** Very short answers would take too many requests to test the sampler, which then goes untested. */
    private static final int MOST_ANSWERS_FOR_EACH_SCORED = 8;

    /** The trial's needs are spread over the fewest pairs that can decide it. */
    static SampledLoad ofPair(TrialSpec spec, RuleSet rules, List<LaunchPair> soFar) {
        if (!applies(spec, rules)) {
            return NOTHING;
        }
        Policy policy = spec.policy();
        IntSummaryStatistics lengths = soFar.stream()
                .flatMap(pair -> pair.answersUnderLoad().stream())
                .mapToInt(answer -> answer.baseline().outputTokens())
                .summaryStatistics();
        double tokens =
                (double) (policy.sampledTokens() - lengths.getSum()) / Math.max(1, policy.minPairs() - soFar.size());
        double length = lengths.getSum() > 0
                ? lengths.getAverage()
                : spec.workload().prompts().outputTokens();
        int repeated = soFar.stream()
                .mapToInt(pair -> pair.answers(Phase.GREEDY_LOAD).size())
                .sum();
        return new SampledLoad(
                answers(policy, tokens, length, policy.scoredAnswersPerPair()),
                repeated >= policy.minScoredAnswers() ? 0 : policy.scoredAnswersPerPair() + policy.maxFailed());
    }

    /** A screen gives all that a pass needs. */
    static SampledLoad ofScreen(TrialSpec spec, RuleSet rules) {
        Policy policy = spec.policy();
        return applies(spec, rules)
                ? new SampledLoad(
                        answers(
                                policy,
                                (double) policy.sampledTokens(),
                                spec.workload().prompts().outputTokens(),
                                policy.minScoredAnswers()),
                        policy.minScoredAnswers() + policy.maxFailed())
                : NOTHING;
    }

    private static boolean applies(TrialSpec spec, RuleSet rules) {
        return rules.asks(Procedure.SAMPLED_LOAD_CHECKS) && spec.workload().samples();
    }

    private static int answers(Policy policy, double tokens, double tokensPerAnswer, int scored) {
        return tokens <= 0 || policy.fidelity() == Policy.Fidelity.EXACT
                ? 0
                : (int) Math.min(Math.ceil(tokens / tokensPerAnswer), (double) MOST_ANSWERS_FOR_EACH_SCORED * scored)
                        + policy.maxFailed();
    }
}
