package dev.paceproof.judge.result;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import java.util.Optional;

/** The result of a run, as {@code result.json} holds it. */
public sealed interface RunResult
        permits CompareResult,
                AblationResult,
                QualificationResult,
                RoundResult,
                CheckResult,
                BenchResult,
                SearchResult {

    /** That of the command that gave this result. */
    int exitStatus();

    /** The outcome in a few words, for a list of runs. */
    String brief();

    /** The run's own verdict, where its kind has one. */
    default Optional<Verdict> overallVerdict() {
        return switch (this) {
            case CompareResult result -> Optional.of(result.verdict());
            case QualificationResult result -> Optional.of(result.verdict());
            case TryResult result -> Optional.of(result.verdict());
            case AblationResult _, RoundResult _, CheckResult _, BenchResult _, SearchResult _ -> Optional.empty();
        };
    }

    /** A trial's verdict or outcome, as its JSON has it. */
    default String outcomeWord() {
        return Json.word(
                switch (this) {
                    case AblationResult result -> result.outcome();
                    case RoundResult result -> result.outcome();
                    case SearchResult result -> result.conclusion();
                    default -> overallVerdict().orElseThrow();
                });
    }

    /** Every result is a record, as which it is compared and written. */
    default Record asRecord() {
        return (Record) this;
    }

    /** Where a trial's time went. A bench and a check do not account for theirs. */
    default Optional<TimeSpent> timeSpent() {
        return switch (this) {
            case CompareResult result -> Optional.of(result.time());
            case AblationResult result -> Optional.of(result.time());
            case QualificationResult result -> Optional.of(result.time());
            case RoundResult result -> Optional.of(result.time());
            case SearchResult result -> Optional.of(result.time());
            case CheckResult _, BenchResult _ -> Optional.empty();
        };
    }

    /** The record that a job's result is read into. */
    static Class<? extends RunResult> typeOf(Job job) {
        return switch (job) {
            case COMPARE -> CompareResult.class;
            case ABLATE -> AblationResult.class;
            case QUALIFY -> QualificationResult.class;
            case ROUND -> RoundResult.class;
            case TRY -> TryResult.class;
            case BISECT -> BisectResult.class;
            case TUNE -> TuneResult.class;
        };
    }
}
