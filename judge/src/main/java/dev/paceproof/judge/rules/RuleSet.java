package dev.paceproof.judge.rules;

import dev.paceproof.judge.gates.GateSet;
import dev.paceproof.judge.gates.JudgedGate;
import dev.paceproof.judge.gates.Scope;
import dev.paceproof.judge.speed.LaunchOrder;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.speed.TimingRule;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One version of the judge. Evidence records the version that its run began with, and is judged by it for good. So a
 * version that has been released is frozen, with every rule that it lists: a better rule is a new class in a new
 * version, which shares the rest.
 */
public record RuleSet(int version, StoppingRule stopping, TimingRule timing, GateSet gates, Set<Procedure> procedures) {

    /** Nothing under a version that does not state it. */
    public Optional<Scope> scope(List<JudgedGate> judged) {
        return asks(Procedure.STATED_SCOPE) ? Optional.of(Scope.of(judged)) : Optional.empty();
    }

    /** Who goes first in a comparison's pair. Pairs count from 0. */
    public List<String> order(long runSeed, int pair) {
        return asks(Procedure.BASELINE_LAST) ? LaunchOrder.baselineLast(pair) : LaunchOrder.of(runSeed, pair);
    }

    /**
     * The order of a block of any size.
     *
     * @param earlier the orders of the paired blocks so far
     * @param sides with the one that scores first
     */
    public List<String> order(long runSeed, List<List<String>> earlier, List<String> sides) {
        return asks(Procedure.BASELINE_LAST)
                ? LaunchOrder.baselineLast(runSeed, earlier, sides)
                : LaunchOrder.after(runSeed, earlier, sides);
    }

    public boolean asks(Procedure procedure) {
        return procedures.contains(procedure);
    }
}
