package dev.paceproof.evidence.trial;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.identity.ProcessIdentity;
import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.PhaseRecord;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One launch of one side. It is rewritten after each phase, so a killed run keeps all but the phase in progress.
 *
 * @param primedCache whether its compile cache was empty, so that its start-up paid for compiling
 * @param phases those that ended; each has its requests in a file beside this record
 * @param scoringMethod set on a baseline's launch
 * @param telemetry null until the engine has stopped
 * @param purpose null in evidence that has only pairs and scoring launches
 * @param observation set in a qualification
 * @param survey null under judge 1
 */
public record LaunchRecord(
        String side,
        Instant startedAt,
        boolean primedCache,
        @Nullable Capabilities capabilities,
        List<ProcessIdentity> processes,
        SortedMap<Phase, PhaseRecord> phases,
        List<CheckOutcome> checks,
        @Nullable ScoringMethod scoringMethod,
        List<AnswerScore> scores,
        @Nullable Failure failure,
        @Nullable Telemetry telemetry,
        Times times,
        @Nullable Purpose purpose,
        @Nullable Observation observation,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Survey survey) {
    /** Under another name, with other phases and scores. */
    LaunchRecord with(String name, SortedMap<Phase, PhaseRecord> ended, List<AnswerScore> kept) {
        return new LaunchRecord(
                name,
                startedAt,
                primedCache,
                capabilities,
                processes,
                ended,
                checks,
                scoringMethod,
                kept,
                failure,
                telemetry,
                times,
                purpose,
                observation,
                survey);
    }

    /** With some of its phases, and nothing that was read from the host. */
    LaunchRecord keeping(Predicate<Phase> which, @Nullable Failure kept) {
        SortedMap<Phase, PhaseRecord> ended = new TreeMap<>(phases);
        ended.keySet().removeIf(which.negate());
        return new LaunchRecord(
                side,
                startedAt,
                primedCache,
                capabilities,
                processes,
                ended,
                checks.stream().filter(check -> which.test(check.phase())).toList(),
                scoringMethod,
                scores,
                kept,
                null,
                times,
                purpose,
                null,
                survey);
    }

    /** Where the launch's time went: until its first answer, waiting on other requests, and scoring. */
    public record Times(long startupMs, long requestsMs, long scoringMs) {}
}
