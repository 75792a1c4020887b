package dev.paceproof.judge.gates;

import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A gate's outcome, with what its rule says of it. */
public record JudgedGate(String name, GateId id, GateRule.Need need, Gate outcome) {

    public static List<JudgedGate> allOf(List<GateRule> rules, Comparison sides) {
        return rules.stream().flatMap(rule -> rule.applyTo(sides).stream()).toList();
    }

    /** The outcomes as a result holds them. */
    public static Map<String, Gate> byName(List<JudgedGate> gates) {
        Map<String, Gate> outcomes = new LinkedHashMap<>();
        // A user's suite or canary may have had its name before a later version's gate did.
        gates.forEach(gate ->
                outcomes.put(outcomes.containsKey(gate.name) ? "(" + gate.name + ")" : gate.name, gate.outcome));
        return outcomes;
    }

    /** Whether it makes the candidate incorrect. */
    public boolean condemns() {
        return need != GateRule.Need.BUDGET && need != GateRule.Need.PREMISE && outcome.hasFailed();
    }

    /** Whether it makes the trial invalid. */
    public boolean voids() {
        return need == GateRule.Need.PREMISE && outcome.hasFailed();
    }

    /** Whether a pass needs it, and does not have it. */
    public boolean lacking() {
        return need == GateRule.Need.PASS && !outcome.hasPassed() && !outcome.excused();
    }

    /** For a gate that did not pass. */
    public Finding finding() {
        return new Finding(id.codeOf(outcome), name, outcome.summary());
    }

    /** The same, with the gate's name before its sentence. */
    public Finding namedFinding() {
        return finding().reworded(sentence -> name + ": " + sentence);
    }
}
