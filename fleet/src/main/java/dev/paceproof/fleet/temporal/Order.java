package dev.paceproof.fleet.temporal;

import dev.paceproof.api.fleet.Role;

/**
 * One piece of work. Temporal sees only this: the spec, with its patch and its seed, is in the parcel.
 *
 * @param parcel a blob in the exchange
 * @param lostAfterMs how long a worker may be silent before its work goes to another
 */
public record Order(Kind kind, String hardware, String title, String parcel, long lostAfterMs) {
    /** Where a workflow's memo has its order. */
    public static final String MEMO = "order";

    public enum Kind {
        /** Or a surface check. */
        BUILD,
        /** A campaign's round or control. */
        ROUND,
        /** An operator's. */
        JOB,
        DRY_RUN
    }

    public Role role() {
        return kind == Kind.BUILD ? Role.BUILDS : Role.TRIALS;
    }
}
