package dev.paceproof.judge.verdict;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paceproof.evidence.trial.Ending;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.TrialEvidence;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Paceproof's own share is whatever was not spent on starting engines, requests or scoring.
 *
 * @param phasesMs the total, split among the parts that took any time; null before judge 3
 */
public record TimeSpent(
        long totalMs,
        long startupMs,
        long requestsMs,
        long scoringMs,
        @Nullable Double ownShare,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SortedMap<TimePart, Long> phasesMs) {
    public static TimeSpent of(TrialEvidence evidence, boolean byPhase) {
        Ending ending = evidence.ending();
        long totalMs = evidence.elapsedMs();
        List<LaunchRecord.Times> launches = evidence.attempts().stream()
                .flatMap(attempt -> Stream.concat(
                        attempt.flakes().stream(), attempt.closed() ? attempt.launches().stream() : Stream.empty()))
                .map(launch -> launch.record().times())
                .toList();
        long startupMs =
                launches.stream().mapToLong(LaunchRecord.Times::startupMs).sum();
        long requestsMs =
                launches.stream().mapToLong(LaunchRecord.Times::requestsMs).sum();
        long scoringMs =
                launches.stream().mapToLong(LaunchRecord.Times::scoringMs).sum();
        // A block that the time budget cut short is in the total, and in none of the parts.
        boolean accounted = totalMs > 0
                && (ending == null || ending.reason() == Ending.Reason.JUDGED)
                && evidence.continuations().stream()
                        .allMatch(each -> !each.outOfTime() && each.setAside().isEmpty());
        return new TimeSpent(
                totalMs,
                startupMs,
                requestsMs,
                scoringMs,
                accounted ? 1 - (startupMs + requestsMs + scoringMs) / (double) totalMs : null,
                byPhase ? TimePart.split(evidence) : null);
    }
}
