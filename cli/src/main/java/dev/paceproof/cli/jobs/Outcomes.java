package dev.paceproof.cli.jobs;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.Verdict;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Reads the outcome of a recorded result. */
final class Outcomes {
    private Outcomes() {}

    static Verdict verdict(JsonNode result) {
        return Json.MAPPER.treeToValue(result.required("verdict"), Verdict.class);
    }

    /** A few words for a list of runs. A speed that does not count is left out. */
    static String of(String lead, JsonNode speedup, JsonNode result) {
        boolean counts = speedup.isNumber() && !Set.of("incorrect", "invalid").contains(lead);
        return lead
                + (counts ? ", " + Format.times(speedup.doubleValue()) : "")
                + (result.path("simulated").asBoolean(false) ? " (simulated)" : "");
    }
}
