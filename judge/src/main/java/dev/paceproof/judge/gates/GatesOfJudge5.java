package dev.paceproof.judge.gates;

import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.GateId;
import java.util.TreeMap;

/** The gates of version 5: those of version 4, with these in their place or after them. They are frozen. */
public final class GatesOfJudge5 {
    public static final GateSet ALL = GatesOfJudge4.ALL
            .with(EffectGate.RULE)
            .with(SettingsGate.RULE)
            .with(exceptUnderGoodput(
                    GatesOfJudge4.ALL.comparison(GateId.CEILINGS).getFirst()))
            .with(GatesOfJudge4.ALL
                    .comparison(GateId.SWITCHES)
                    .getFirst()
                    .then((sides, _, gate) -> RecordedSwitchGate.revise(sides, gate)));

    private GatesOfJudge5() {}

    /** A goodput is reached within the latency ceilings, at a load of each side's own. So they do not bind the fixed load too. */
    private static GateRule exceptUnderGoodput(GateRule usual) {
        GateRule wholeLaunch = GateRule.single(usual.id(), usual.need(), sides -> {
            Ceilings all = sides.policy().ceilings();
            return CeilingGate.judge(
                            new Ceilings(
                                    new Ceilings.Latency(null, null),
                                    new TreeMap<>(),
                                    all.memoryBytes(),
                                    all.gpuMemoryBytes(),
                                    all.startupMs()),
                            sides.baseline(),
                            sides.candidate())
                    .map(gate -> gate.examining(sides.pairs().size(), Gate.Unit.LAUNCHES));
        });
        return new GateRule(
                usual.id(),
                usual.need(),
                sides -> (sides.policy().primaryMetric() == Policy.PrimaryMetric.GOODPUT ? wholeLaunch : usual)
                        .judge()
                        .apply(sides));
    }
}
