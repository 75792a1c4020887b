package dev.paceproof.evidence.spec;

import java.util.List;

/** The gates that are not named by a suite or a canary. */
public final class GateNames {
    public static final String STABILITY = "stability";
    public static final String OUTPUT = "output";
    public static final String TOKEN_COUNTS = "token_counts";
    public static final String FIDELITY = "fidelity";
    public static final String RIDERS = "riders";
    public static final String SAMPLING = "sampling";
    public static final String SWITCHES = "switches";
    public static final String CEILINGS = "ceilings";
    public static final String MATCH = "match";

    public static final List<String> ALL =
            List.of(STABILITY, OUTPUT, TOKEN_COUNTS, FIDELITY, RIDERS, SAMPLING, SWITCHES, CEILINGS, MATCH);

    private GateNames() {}
}
