package dev.paceproof.trial.planners;

import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.pairs.AnswerPair;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.loop.BlockPlanner;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pairs of a baseline and a candidate, until the judge has a verdict. */
final class ComparePlanner implements BlockPlanner {
    private final TrialEvidence evidence;
    private final RuleSet rules;
    private @Nullable Judgement judged;

    ComparePlanner(TrialEvidence evidence, RuleSet rules) {
        this.rules = rules;
        this.evidence = evidence;
    }

    private Judgement judgement() {
        if (judged == null) {
            judged = Judgement.of(evidence, rules);
        }
        return judged;
    }

    @Override
    public Next next(long budgetLeftMs) {
        Judgement judgement = judgement();
        if (judgement.step() == Judgement.Step.STOP) {
            return End.JUDGED;
        }
        TimeEstimate pace = new TimeEstimate(evidence, judgement, budgetLeftMs);
        Optional<String> noTime = pace.whyNotAnotherBlock();
        if (noTime.isPresent()) {
            return new End(Ending.Reason.TIME_BUDGET, noTime.get());
        }
        if (judgement.step() == Judgement.Step.SCORE) {
            return new Run(BlockPlan.next(evidence, Purpose.SCORING, List.of(Side.BASELINE)), "scoring launch");
        }
        int pairs = judgement.pairs().size();
        return new Run(BlockPlan.pair(evidence, order(pairs), judgement), "pair " + (pairs + 1), pace::timeLeft);
    }

    /** With one pair there is no drift to cancel, and what the baseline shows decides what both sides are asked. */
    private List<String> order(int pairs) {
        return evidence.spec().policy().untimed() || evidence.spec().policy().quick()
                ? List.of(Side.BASELINE, Side.CANDIDATE)
                : rules.order(evidence.header().seed(), pairs);
    }

    @Override
    public List<AnswerPair> unscored(String side) {
        List<AnswerPair> unscored = BlockPlanners.unscored(evidence, rules);
        if (unscored.isEmpty()
                || !rules.asks(Procedure.SCORING_ENDS_AT_A_FAILURE)
                || evidence.spec().policy().untimed()) {
            return unscored;
        }
        // Greedy answers show damage in the fewest tokens.
        return judgement().failed().isEmpty()
                ? unscored.stream()
                        .sorted(Comparator.comparing(answer -> answer.phase() != Phase.GREEDY_LOAD))
                        .toList()
                : List.of();
    }

    @Override
    public Optional<String> news(long budgetLeftMs) {
        Judgement judgement = judgement();
        int pairs = judgement.times().size();
        return pairs > 0
                        && judgement.pairs().get(pairs - 1).block()
                                == evidence.attempts().getLast().block()
                ? Optional.of(new TimeEstimate(evidence, judgement, budgetLeftMs).pairLine())
                : Optional.empty();
    }

    @Override
    public RunResult result() {
        return judgement().result();
    }
}
