package dev.paceproof.judge.verdict;

/**
 * Why a result is what it is. The lower-case name stands in {@code reason_codes}, so a code is never renamed or given
 * another meaning. Logic reads codes, and never the sentences beside them.
 */
public enum Code {
    OWN_FAILURE,
    GPU_VANISHED,
    BASELINE_FAILED,
    BASELINE_UNSTABLE,
    CLIENT_SATURATED,
    METRIC_NOT_MEASURED,
    FILES_CHANGED,
    LEADER_NOT_JUDGED,

    STABILITY_FAILED,
    STABILITY_NOT_RUN,
    SWITCHES_FAILED,
    SWITCHES_NOT_RUN,
    SETTINGS_FAILED,
    SETTINGS_NOT_RUN,
    CANARY_FAILED,
    CANARY_NOT_RUN,
    OUTPUT_FAILED,
    OUTPUT_NOT_RUN,
    TOKEN_COUNTS_FAILED,
    TOKEN_COUNTS_NOT_RUN,
    FIDELITY_FAILED,
    FIDELITY_NOT_RUN,
    RIDERS_FAILED,
    RIDERS_NOT_RUN,
    SAMPLING_FAILED,
    SAMPLING_NOT_RUN,
    SUITE_FAILED,
    SUITE_NOT_RUN,
    SPELLING_FAILED,
    SPELLING_NOT_RUN,
    SAMPLER_FAILED,
    SAMPLER_NOT_RUN,
    COVERAGE_FAILED,
    COVERAGE_NOT_RUN,
    SAME_REQUESTS_FAILED,
    SAME_REQUESTS_NOT_RUN,
    LOAD_TOOL_CALLS_FAILED,
    LOAD_TOOL_CALLS_NOT_RUN,
    LOAD_JSON_FAILED,
    LOAD_JSON_NOT_RUN,
    DAMAGE_FAILED,
    DAMAGE_NOT_RUN,
    MATCH_FAILED,
    MATCH_NOT_RUN,
    FIRST_ANSWER_FAILED,
    FIRST_ANSWER_NOT_RUN,
    LIFECYCLE_FAILED,
    LIFECYCLE_NOT_RUN,
    SMOKE_COMMAND_FAILED,
    SMOKE_COMMAND_NOT_RUN,
    START_FAILED,

    CEILING_BROKEN,
    CEILING_NOT_ESTABLISHED,
    TARGET_MISSED,
    TARGET_UNDECIDED,
    TARGET_NOT_MEASURED,
    ARTIFACT_DIFFERS,

    FASTER,
    NOT_SLOWER,
    SLOWER,
    EQUIVALENT,
    SPEED_UNDECIDED,
    TOO_FEW_PAIRS,
    TIME_BUDGET_ENDED,
    EVIDENCE_ENDED,
    FIRST_LOOK,
    NOT_SCREENED,
    UNFINISHED,

    NO_EFFECT,
    EFFECT_NOT_SHOWN,
    BUILD_FAILED,
    NOT_PROMISING,
    ENDS_ALIKE,
    NOT_CONFIRMED,
    SKIPPED_VERSIONS,
    LAUNCH_BUDGET_ENDED;

    /** That of a verdict on speed alone. */
    public static Code ofSpeed(Verdict verdict) {
        return switch (verdict) {
            case FASTER -> FASTER;
            case NOT_SLOWER -> NOT_SLOWER;
            case SLOWER -> SLOWER;
            case EQUIVALENT -> EQUIVALENT;
            case INCONCLUSIVE -> SPEED_UNDECIDED;
            case INVALID, INCORRECT, OVER_BUDGET, CORRECT, SCREENED ->
                throw new IllegalArgumentException(verdict + " is no verdict on speed.");
        };
    }
}
