package dev.paceproof.judge.gates;

import dev.paceproof.judge.verdict.GateId;

/** The gates of version 5: those of version 4, with these in their place or after them. They are frozen. */
public final class GatesOfJudge5 {
    public static final GateSet ALL = GatesOfJudge4.ALL
            .with(EffectGate.RULE)
            .with(SettingsGate.RULE)
            .with(GatesOfJudge4.ALL
                    .comparison(GateId.SWITCHES)
                    .getFirst()
                    .then((sides, _, gate) -> RecordedSwitchGate.revise(sides, gate)));

    private GatesOfJudge5() {}
}
