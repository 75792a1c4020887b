package dev.paceproof.trial.planners;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.BlockRecord;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.speed.PairTimes;
import java.util.List;
import java.util.Optional;

/** How long the rest of a trial should take, going by its latest pairs. */
final class TimeEstimate {
    private final Judgement judgement;
    private final Policy policy;
    private final long budgetLeftMs;
    private final int pairs;

    /** Zero before the first pair has ended. */
    private final long pairMs;

    TimeEstimate(TrialEvidence evidence, Judgement judgement, long budgetLeftMs) {
        this.judgement = judgement;
        this.policy = evidence.spec().policy();
        this.budgetLeftMs = budgetLeftMs;
        List<BlockRecord> paired =
                evidence.closedBlocks().stream().filter(BlockRecord::paired).toList();
        pairs = paired.size();
        // The first pair also fills the compile caches, so it counts only while it is the only one.
        pairMs = (long) paired.stream()
                .skip(Math.max(Math.min(1, pairs - 1), Math.max(0, pairs - 4)))
                .mapToLong(BlockRecord::durationMs)
                .average()
                .orElse(0);
    }

    /** Pairs are begun only when the next decision fits the budget, with half a pair to spare for the last scoring. */
    Optional<String> whyNotAnotherBlock() {
        if (budgetLeftMs <= 0) {
            return Optional.of("The time budget ended.");
        }
        long neededMs = pairsToNextDecision() * pairMs + pairMs / 2;
        if (judgement.step() == Judgement.Step.SCORE || pairs < 2 || neededMs <= budgetLeftMs) {
            return Optional.empty();
        }
        return Optional.of("The time budget ended: the next decision needs "
                + Format.counted(pairsToNextDecision(), "more pair") + ", about " + Format.duration(neededMs) + ", and "
                + Format.duration(budgetLeftMs) + " were left.");
    }

    private int pairsToNextDecision() {
        return Math.max(policy.minPairs(), pairs / 2 * 2 + 2) - pairs;
    }

    /** Text to append to a line of progress; empty while nothing is known. */
    String timeLeft(long intoBlockMs) {
        if (pairMs == 0 || policy.quick() || judgement.step() != Judgement.Step.RUN_PAIR) {
            return "";
        }
        long soonestMs = Math.clamp(pairsToNextDecision() * pairMs - intoBlockMs, 0, Math.max(0, budgetLeftMs));
        long latestMs = Math.clamp((policy.maxPairs() - pairs) * pairMs - intoBlockMs, 0, Math.max(0, budgetLeftMs));
        return "; " + Format.duration(soonestMs) + (latestMs > soonestMs ? " to " + Format.duration(latestMs) : "")
                + " left";
    }

    String pairLine() {
        PairTimes last = judgement.times().getLast();

        String unit = policy.primaryMetric().unit();
        return "pair " + judgement.times().size() + ": " + Format.number(last.baseline()) + unit + " → "
                + Format.number(last.candidate()) + unit
                + "; score so far " + BlockPlanners.score(judgement, 1)
                + timeLeft(0);
    }
}
