package dev.paceproof.judge.verdict;

/** A kind of gate. Canaries and suites have a gate each, named for the canary or the suite. */
public enum GateId {
    STABILITY(Code.STABILITY_FAILED, Code.STABILITY_NOT_RUN),
    SWITCHES(Code.SWITCHES_FAILED, Code.SWITCHES_NOT_RUN),
    CANARY(Code.CANARY_FAILED, Code.CANARY_NOT_RUN),
    OUTPUT(Code.OUTPUT_FAILED, Code.OUTPUT_NOT_RUN),
    TOKEN_COUNTS(Code.TOKEN_COUNTS_FAILED, Code.TOKEN_COUNTS_NOT_RUN),
    FIDELITY(Code.FIDELITY_FAILED, Code.FIDELITY_NOT_RUN),
    RIDERS(Code.RIDERS_FAILED, Code.RIDERS_NOT_RUN),
    SAMPLING(Code.SAMPLING_FAILED, Code.SAMPLING_NOT_RUN),
    SUITE(Code.SUITE_FAILED, Code.SUITE_NOT_RUN),
    SPELLING(Code.SPELLING_FAILED, Code.SPELLING_NOT_RUN),
    SAMPLER(Code.SAMPLER_FAILED, Code.SAMPLER_NOT_RUN),
    COVERAGE(Code.COVERAGE_FAILED, Code.COVERAGE_NOT_RUN),
    SAME_REQUESTS(Code.SAME_REQUESTS_FAILED, Code.SAME_REQUESTS_NOT_RUN),
    LOAD_TOOL_CALLS(Code.LOAD_TOOL_CALLS_FAILED, Code.LOAD_TOOL_CALLS_NOT_RUN),
    LOAD_JSON(Code.LOAD_JSON_FAILED, Code.LOAD_JSON_NOT_RUN),
    DAMAGE(Code.DAMAGE_FAILED, Code.DAMAGE_NOT_RUN),
    CEILINGS(Code.CEILING_BROKEN, Code.CEILING_NOT_ESTABLISHED),
    MATCH(Code.MATCH_FAILED, Code.MATCH_NOT_RUN),
    FIRST_ANSWER(Code.FIRST_ANSWER_FAILED, Code.FIRST_ANSWER_NOT_RUN),
    LIFECYCLE(Code.LIFECYCLE_FAILED, Code.LIFECYCLE_NOT_RUN),
    SMOKE_COMMAND(Code.SMOKE_COMMAND_FAILED, Code.SMOKE_COMMAND_NOT_RUN),
    EFFECT(Code.NO_EFFECT, Code.EFFECT_NOT_SHOWN),
    SETTINGS(Code.SETTINGS_FAILED, Code.SETTINGS_NOT_RUN);

    private final Code failed;
    private final Code notRun;

    GateId(Code failed, Code notRun) {
        this.failed = failed;
        this.notRun = notRun;
    }

    /** For a gate of this kind that did not pass. */
    public Code codeOf(Gate outcome) {
        return outcome.hasFailed() ? failed : notRun;
    }
}
