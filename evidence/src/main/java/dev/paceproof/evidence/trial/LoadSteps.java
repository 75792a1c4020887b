package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.requests.RequestRecord;

/** A request of a load search says in its index how many slots its step had. Its times count from that step's start. */
public final class LoadSteps {
    private static final long INDEXES_A_STEP = 1_000_000;

    private LoadSteps() {}

    public static long firstIndex(int slots) {
        return slots * INDEXES_A_STEP;
    }

    public static int slotsOf(RequestRecord request) {
        return (int) (request.index() / INDEXES_A_STEP);
    }
}
