package dev.paceproof.judge.gates;

/** The gates of version 4: those of versions 2 and 3, and two for what the load itself asks. They are frozen. */
public final class GatesOfJudge4 {
    public static final GateSet ALL =
            GatesOfJudge2.ALL.with(LoadFormGate.TOOL_CALLS).with(LoadFormGate.JSON);

    private GatesOfJudge4() {}
}
