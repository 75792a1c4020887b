package dev.paceproof.cli.runs;

import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.BisectResult;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.result.TryResult;
import dev.paceproof.judge.result.TuneResult;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.SideResult;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.trial.jobs.PastSide;
import dev.paceproof.trial.runs.RunIndex;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a list says of one run. Most of it is null for a run that cannot be read.
 *
 * @param running whether a process is working on it now
 * @param score as its result has it: a comparison's, an attempt's or a winner's
 * @param figure the candidate's primary metric, and {@code baselineFigure} the baseline's
 * @param commits of the sides that were built from source
 */
public record RunSummary(
        @Nullable String id,
        @Nullable String kind,
        @Nullable String name,
        @Nullable Instant createdAt,
        boolean finished,
        @Nullable String verdict,
        String outcome,
        String runDir,
        List<PastSide> sides,
        boolean running,
        @Nullable Double score,
        @Nullable List<Double> scoreInterval,
        Policy.@Nullable PrimaryMetric primaryMetric,
        @Nullable Double figure,
        @Nullable Double baselineFigure,
        SortedMap<String, Revision> commits) {
    private record Scored(
            @Nullable Double score,
            @Nullable List<Double> interval,
            @Nullable CompareResult comparison) {}

    static RunSummary of(RunFolder folder, RunIndex index) {
        String path = folder.root().toString();
        try {
            RunHeader header = folder.header();
            Optional<RunResult> result = folder.finished() ? Optional.of(RunKind.recorded(folder)) : Optional.empty();
            boolean running = result.isEmpty() && index.isRunning(folder);
            Optional<Scored> scored = result.flatMap(RunSummary::scored);
            Optional<CompareResult> comparison = scored.map(Scored::comparison);
            Function<String, Optional<Double>> figure = side -> comparison
                    .map(compared -> compared.sides().get(side))
                    .map(SideResult::primary)
                    .map(Summary::mean);
            TrialFiles files = new TrialFiles(folder);
            SortedMap<String, Revision> commits = new TreeMap<>();
            if (Job.ofKind(header.kind()).isPresent() && files.began()) {
                commits.putAll(files.identity().commits());
                files.addedSides()
                        .forEach(added -> Optional.ofNullable(added.commit())
                                .ifPresent(commit -> commits.put(added.side().name(), commit)));
            }
            return new RunSummary(
                    header.id(),
                    header.kind(),
                    header.name(),
                    header.createdAt(),
                    result.isPresent(),
                    result.flatMap(RunResult::overallVerdict).map(Json::word).orElse(null),
                    result.map(RunResult::brief).orElse(running ? "running" : "unfinished"),
                    path,
                    PastSide.allOf(folder),
                    running,
                    scored.map(Scored::score).orElse(null),
                    scored.map(Scored::interval).orElse(null),
                    comparison.map(CompareResult::primaryMetric).orElse(null),
                    figure.apply(Side.CANDIDATE).orElse(null),
                    figure.apply(Side.BASELINE).orElse(null),
                    commits);
        } catch (DamagedEvidenceException | InputException e) {
            // One bad folder must not hide the others.
            return new RunSummary(
                    null,
                    null,
                    null,
                    null,
                    false,
                    null,
                    "unreadable",
                    path,
                    List.of(),
                    false,
                    null,
                    null,
                    null,
                    null,
                    null,
                    new TreeMap<>());
        }
    }

    /** The speed of a side that is wrong, or of a trial that cannot be trusted, does not count. */
    private static Optional<Scored> scored(RunResult result) {
        if (result.overallVerdict()
                .filter(verdict -> verdict == Verdict.INCORRECT || verdict == Verdict.INVALID)
                .isPresent()) {
            return Optional.empty();
        }
        return switch (result) {
            case CompareResult own -> Optional.of(new Scored(own.score(), own.scoreInterval(), own));
            case TryResult own -> Optional.of(new Scored(own.score(), own.scoreInterval(), own.proof()));
            case TuneResult own ->
                Optional.of(new Scored(own.score(), own.scoreInterval(), own.winner() == null ? null : own.proof()));
            case BisectResult own ->
                Optional.ofNullable(own.confirmation())
                        .filter(pairs -> pairs.verdict() == Verdict.SLOWER)
                        .map(pairs -> new Scored(pairs.score(), pairs.scoreInterval(), pairs));
            case AblationResult own ->
                Optional.ofNullable(own.winner())
                        .map(own.variants()::get)
                        .map(winner -> new Scored(winner.score(), winner.scoreInterval(), null));
            case QualificationResult own ->
                Optional.of(new Scored(own.headline().score(), own.headline().scoreInterval(), null));
            case RoundResult _, CheckResult _, BenchResult _ -> Optional.empty();
        };
    }

    RunSummary with(List<PastSide> some) {
        return new RunSummary(
                id,
                kind,
                name,
                createdAt,
                finished,
                verdict,
                outcome,
                runDir,
                some,
                running,
                score,
                scoreInterval,
                primaryMetric,
                figure,
                baselineFigure,
                commits);
    }
}
