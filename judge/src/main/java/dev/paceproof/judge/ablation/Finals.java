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
 * over, and the {@link Seating} divides the error rate among them.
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
    private final Seating seating;
    private final boolean ended;

    /** The leading one first. */
    private final List<Contender> finalists;

    /** Once the run has ended, no finalist is left undecided. */
    public Finals(List<Contender> contenders, Seating seating, StoppingRule stopping, Policy policy, boolean ended) {
        this.stopping = stopping;
        this.policy = policy;
        this.seating = seating;
        this.ended = ended;
        finalists = byScreen(contenders).stream()
                .limit(seating.seats())
                .sorted(Comparator.comparingDouble(this::logRatio).reversed())
                .toList();
    }

    static List<Contender> byScreen(List<Contender> contenders) {
        return contenders.stream()
                .sorted(Comparator.comparingDouble(Contender::screened).reversed())
                .toList();
    }

    /** What a variant's error rate is divided by. */
    public int rivals(String label) {
        return seating.rivals().applyAsInt(label);
    }

    /** Nothing while it needs more pairs. */
    public Optional<Verdict> verdict(String label, List<PairTimes> pairs) {
        return stopping.look(pairs, policy, ended, rivals(label));
    }

    /** Empty once the leading finalist is shown to be faster, or all are decided. */
    public List<String> toPair() {
        boolean settled = !finalists.isEmpty() && isFaster(finalists.getFirst());
        List<Contender> undecided = finalists.stream()
                .filter(finalist ->
                        !settled && verdict(finalist.label(), finalist.pairs()).isEmpty())
                .toList();
        boolean alone = seating.leaderFirst()
                && finalists.stream().allMatch(finalist -> finalist.pairs().size() < policy.minPairs());
        return (alone ? byScreen(undecided).stream().limit(1) : undecided.stream())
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
        return verdict(finalist.label(), finalist.pairs()).equals(Optional.of(Verdict.FASTER));
    }
}
