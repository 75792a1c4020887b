package dev.paceproof.evidence.run;

import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The keys that results have gained. A release adds keys to the results of every judge version, so a run's header says
 * which of them its result must have. Each release that adds one raises the revision.
 */
final class ResultKeys {
    static final int REVISION = 1;

    /** A user's label can equal a key, so the key is known by another that always stands beside it. */
    private record Added(int revision, String key, String beside) {}

    private static final List<Added> ADDED =
            List.of(new Added(1, "reason_codes", "reasons"), new Added(1, "traits", "dialect"));

    private ResultKeys() {}

    /** Whether a result of that revision could not have had this key of the object. */
    static boolean addedAfter(int revision, JsonNode object, String key) {
        return ADDED.stream()
                .anyMatch(added -> added.revision > revision && added.key.equals(key) && object.has(added.beside));
    }
}
