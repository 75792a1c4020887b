package dev.paceproof.fleet.temporal;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.api.fleet.Role;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work. Temporal sees only this: the spec, with its patch and its seed, is in the parcel.
 *
 * @param parcel a blob in the exchange
 * @param lostAfterMs how long a worker may be silent before its work goes to another
 * @param laterJudge the version of the judge that a trial needs. It is null and left out for judge 1 and for a build,
 *     because a worker of the first release cannot read an order with a key that it does not know
 */
public record Order(
        Kind kind,
        String hardware,
        String title,
        String parcel,
        long lostAfterMs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer laterJudge) {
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

    public Order {
        laterJudge = laterJudge != null && laterJudge > 1 ? laterJudge : null;
    }

    public Role role() {
        return kind == Kind.BUILD ? Role.BUILDS : Role.TRIALS;
    }
}
