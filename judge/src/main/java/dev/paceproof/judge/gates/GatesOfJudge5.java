package dev.paceproof.judge.gates;

/** The gates of version 5: those of version 4, with these in their place or after them. They are frozen. */
public final class GatesOfJudge5 {
    public static final GateSet ALL = GatesOfJudge4.ALL.with(EffectGate.RULE);

    private GatesOfJudge5() {}
}
