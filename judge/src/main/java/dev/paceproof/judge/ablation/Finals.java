package dev.paceproof.judge.ablation;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.verdict.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Decides from times alone which variants get another pair, and which has won.
 *
 * <p>The screen only chooses the finalists. Their verdicts rest on fresh pairs, so luck in the screen cannot carry
 * over, and the error rate is divided among the seats.
 */
public final class Finals {
    /**
     * A variant that is correct and within its ceilings so far.
     *
     * @param screened its screen's log-ratio; above zero is faster than the baseline
     */
    public record Contender(String label, double screened, List<PairTimes> pairs) {}

    private final StoppingRule stopping;
    private final Policy policy;
    private final int seats;
    private final boolean ended;

    /** The leading one first. */
    private final List<Contender> finalists;

    /** Once the run has ended, no finalist is left undecided. */
    public Finals(List<Contender> contenders, int seats, StoppingRule stopping, Policy policy, boolean ended) {
        this.stopping = stopping;
        this.policy = policy;
        this.seats = seats;
        this.ended = ended;
        finalists = contenders.stream()
                .sorted(Comparator.comparingDouble(Contender::screened).reversed())
                .limit(seats)
                .sorted(Comparator.comparingDouble(this::logRatio).reversed())
                .toList();
    }

    /** Nothing while it needs more pairs. */
    public Optional<Verdict> verdict(List<PairTimes> pairs) {
        return stopping.look(pairs, policy, ended, Math.max(1, seats));
    }

    /** Empty once the leading finalist is shown to be faster, or all are decided. */
    public List<String> toPair() {
        boolean settled = !finalists.isEmpty() && isFaster(finalists.getFirst());
        return finalists.stream()
                .filter(finalist -> !settled && verdict(finalist.pairs()).isEmpty())
                .map(Contender::label)
                .toList();
    }

    /** The best of those that are shown to be faster. */
    public Optional<String> winner() {
        return finalists.stream().filter(this::isFaster).map(Contender::label).findFirst();
    }

    /** The best figure that there is. */
    private double logRatio(Contender contender) {
        List<PairTimes> balanced = PairTimes.balanced(contender.pairs());
        return balanced.isEmpty()
                ? contender.screened()
                : stopping.estimate(balanced, 1).logRatio();
    }

    private boolean isFaster(Contender finalist) {
        return verdict(finalist.pairs()).equals(Optional.of(Verdict.FASTER));
    }
}
