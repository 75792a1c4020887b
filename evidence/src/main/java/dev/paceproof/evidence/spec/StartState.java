package dev.paceproof.evidence.spec;

import dev.paceproof.evidence.json.Json;

/** What a launch finds when it starts. */
public record StartState(Weights weights, Cache cache) {
    /** That of a server which was restarted a moment ago. */
    public static final StartState STEADY = new StartState(Weights.WARM, Cache.FILLED);

    /** How much of the weights is in the page cache. Only the first two can be asked for. */
    public enum Weights {
        COLD,
        WARM,
        PARTIAL,
        UNKNOWN
    }

    /** Whether the runtime's compile cache holds anything. */
    public enum Cache {
        EMPTY,
        FILLED,
        UNKNOWN
    }

    public String words() {
        return Json.word(weights) + " weights, " + Json.word(cache) + " cache";
    }
}
