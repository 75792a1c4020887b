package dev.paceproof.judge.speed;

/** Who leads in each slice of an interleaved pair: first, second, second, first, so that steady drift cancels over each two. */
public final class TurnOrder {
    private TurnOrder() {}

    /** Slices count from 0. The side that leads has also had the turn before, so only the other comes back from a pause. */
    public static boolean firstSideLeads(int slice) {
        return slice % 2 == 0;
    }
}
