package dev.paceproof.judge.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Untested;
import dev.paceproof.judge.verdict.Verdict;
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
        @FreeText String runDir,
        boolean passed,
        @FreeText String summary,
        @FreeText List<String> reasons,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Code> reasonCodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Untested> untested,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer launches,
        @FreeText List<String> warnings,
        boolean simulated,
        @Nullable String url,
        @Nullable Capabilities engine,
        @Nullable Origin reference,
        Map<String, Gate> gates,
        long seed,
        int judgeVersion)
        implements RunResult {

    @Override
    public int exitStatus() {
        return passed ? 0 : Verdict.INCORRECT.exitStatus();
    }

    @Override
    public String brief() {
        return Brief.of(passed ? "passed" : "failed", null, simulated);
    }

    /** Where a reference came from. */
    public record Origin(
            String runId, Instant createdAt, @Nullable Capabilities engine) {}
}
