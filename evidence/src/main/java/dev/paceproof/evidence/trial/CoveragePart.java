package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestRecord;
import java.util.Set;

/**
 * A part of the coverage pass. Its requests come in steps, and each request's tier names its part and its step, such as
 * {@code ladder/2080}. The judge reads those names, so they never change.
 */
public enum CoveragePart {
    STOP_STRINGS,
    CONSTRAINED_JSON,
    TOOL_CALLS,
    OTHER_SCRIPTS,
    TOP_P,
    TOP_K,
    MIN_P,
    PENALTIES,
    LADDER,
    MIXED_BATCH,
    LONG_ANSWER,
    PREFIX_CACHE;

    /** The ladder's step that is as long as the baseline's limit allows. */
    public static final String AT_LIMIT = "limit";

    /** The step of tool calls in which the model may also answer in words. */
    public static final String AUTO = "auto";

    /** A penalty's step is named for its field. The step with this after that name asks the same with no penalty. */
    public static final String CONTROL = " control";

    public String tier(String step) {
        return Json.word(this) + "/" + step;
    }

    public boolean has(RequestRecord request) {
        return request.tier().startsWith(tier(""));
    }

    public static String stepOf(RequestRecord request) {
        return request.tier().substring(request.tier().indexOf('/') + 1);
    }

    /** Whether its answers should be the greedy ones, and so can be held to the baseline's best tokens. */
    public boolean scored() {
        return !Set.of(STOP_STRINGS, CONSTRAINED_JSON, TOOL_CALLS, PENALTIES).contains(this);
    }

    /** The prefix cache has a phase to itself, so that the server's counters tell whether it was hit. */
    public Phase phase() {
        return this == PREFIX_CACHE ? Phase.COVERAGE_CACHE : Phase.COVERAGE;
    }
}
