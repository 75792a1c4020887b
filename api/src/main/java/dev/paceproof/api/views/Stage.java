package dev.paceproof.api.views;

import java.util.List;

/** Where a submission is. The first twelve are the way to a score, in order, and the rest end it without one. */
public enum Stage {
    COMMITTED("The patch's hash is in the campaign's log."),
    PICKED_UP("A worker took the submission."),
    FETCHED("The patch was read from storage."),
    VERIFIED("The signature holds, and the patch is the one committed to."),
    APPLIED("The patch applies on the pinned commit."),
    SURFACE_OK("Its paths and its public API are allowed, and it is no copy."),
    BUILDING("The image is being built in the sandbox."),
    IMAGE_PUSHED("The image is stored."),
    BUILT("The image is pinned by its digest."),
    BENCH_QUEUED("It is queued for a round."),
    ROUND_ASSIGNED("It is in a round."),
    SCORED("It ran, and has its verdict."),
    REJECTED("It never ran."),
    DISQUALIFIED("It ran, and was wrong."),
    INFRA_FAILED("Paceproof could not judge it. That is not held against the submitter.");

    public static final List<Stage> TWELVE = List.of(values()).subList(0, 12);

    private final String meaning;

    Stage(String meaning) {
        this.meaning = meaning;
    }

    public String meaning() {
        return meaning;
    }

    public boolean settled() {
        return compareTo(SCORED) >= 0;
    }
}
