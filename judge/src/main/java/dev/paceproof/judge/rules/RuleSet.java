package dev.paceproof.judge.rules;

import dev.paceproof.judge.gates.GateSet;
import dev.paceproof.judge.gates.JudgedGate;
import dev.paceproof.judge.gates.Scope;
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

    public boolean asks(Procedure procedure) {
        return procedures.contains(procedure);
    }
}
