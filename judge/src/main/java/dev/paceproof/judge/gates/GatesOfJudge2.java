package dev.paceproof.judge.gates;

import dev.paceproof.judge.verdict.GateId;

/** The gates of version 2: those of version 1, with these in their place or after them. They are frozen. */
public final class GatesOfJudge2 {
    public static final GateSet ALL = gates();

    private GatesOfJudge2() {}

    private static GateSet gates() {
        GateSet gates = GatesOfJudge1.ALL;
        // No gate passes on nothing.
        gates = gates.withEach(NoEmptyPass::of)
                .withEach(rule -> rule.id() == GateId.MATCH ? rule.needing(GateRule.Need.PASS) : rule)
                .with(GreedyFidelityGate.RULE)
                .with(DamageBudgetGate.RULE);

        // An answer's text is what its ids spell.
        gates = gates.with(GateRule.single(GateId.SPELLING, GateRule.Need.NO_FAILURE, SpellingGate::judge));

        // Sampled loads.
        gates = gates.with(SamplerGate.RULE);

        // The coverage pass.
        gates = gates.with(CoverageGate.RULE).withInChecks(CoverageGate.IN_A_CHECK);

        // Both sides got the same requests.
        gates = gates.withEach(ReasonedAnswers::of).with(SameRequestsGate.RULE);

        return gates;
    }
}
