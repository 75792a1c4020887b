package dev.paceproof.judge.verdict;

/** Where several apply, the first stands. */
public enum Verdict {
    INVALID(5),
    INCORRECT(3),
    OVER_BUDGET(1),
    FASTER(0),
    NOT_SLOWER(0),
    SLOWER(1),
    EQUIVALENT(1),
    INCONCLUSIVE(4),
    /** Of a comparison that times nothing. */
    CORRECT(0),
    /** Of a first look that found no fault. One pair proves nothing. */
    SCREENED(4);

    private final int exitStatus;

    Verdict(int exitStatus) {
        this.exitStatus = exitStatus;
    }

    public int exitStatus() {
        return exitStatus;
    }
}
