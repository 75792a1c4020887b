package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.requests.Capabilities;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking one server.
 *
 * @param summary the outcome in one sentence
 * @param reasons one for each gate that failed
 * @param reference null when there was none
 */
public record CheckResult(
        int format,
        String kind,
        String runDir,
        boolean passed,
        String summary,
        List<String> reasons,
        List<String> warnings,
        boolean simulated,
        @Nullable String url,
        @Nullable Capabilities engine,
        @Nullable Origin reference,
        Map<String, Gate> gates,
        long seed,
        int judgeVersion) {

    /** Where a reference came from. */
    public record Origin(
            String runId, Instant createdAt, @Nullable Capabilities engine) {}
}
