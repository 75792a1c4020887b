package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.result.AblationResult;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.judge.result.SearchResult;
import dev.paceproof.judge.verdict.TimePart;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.trial.launch.BlockPlan;
import dev.paceproof.trial.launch.LoadFit;
import dev.paceproof.trial.runs.RunIndex;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** What earlier runs say of the sides of a new one. */
record History(List<RunFolder> runs, TrialSpec spec, TrialIdentity identity) {
    private static final int RUNS_TO_SEARCH = 1000;

    /** The runs that had a side like one of these. Only they are read further. */
    static History of(RunIndex index, TrialSpec masked, TrialIdentity identity) {
        Set<Fingerprint> own = Set.copyOf(identity.sides().values());
        return new History(
                index.all().stream()
                        .limit(RUNS_TO_SEARCH)
                        .filter(run -> {
                            try {
                                return run.has(RunFolder.RESULT)
                                        && Job.ofKind(run.header().kind()).isPresent()
                                        && !Collections.disjoint(
                                                own,
                                                new TrialFiles(run)
                                                        .identity()
                                                        .sides()
                                                        .values());
                            } catch (DamagedEvidenceException | InputException e) {
                                return false;
                            }
                        })
                        .toList(),
                masked,
                identity);
    }

    /** For each side, its latest failure. A server behind a URL can be anything by now, and is left out. */
    List<TrialPlan.KnownFailure> failures() {
        Map<String, TrialPlan.KnownFailure> found = new LinkedHashMap<>();
        for (RunFolder run : runs) {
            for (PastSide past : PastSide.allOf(run)) {
                spec.sides().stream()
                        .filter(side ->
                                past.failed() && side.launched() && key(side).equals(past.identity()))
                        .forEach(side -> found.putIfAbsent(
                                side.name(),
                                new TrialPlan.KnownFailure(
                                        side.name(),
                                        past.label(),
                                        requireNonNull(past.verdict()),
                                        requireNonNullElse(past.reason(), ""),
                                        run.header().id(),
                                        run.root().toString())));
            }
        }
        return List.copyOf(found.values());
    }

    private String key(Side side) {
        return requireNonNull(identity.sides().get(side.name())).key();
    }

    /** How long a pair took when these very sides were last compared on this workload. */
    Optional<Long> pairMs() {
        return latest(
                run -> run.header().kind().equals(Job.COMPARE.kind())
                        && new TrialFiles(run).identity().sides().equals(identity.sides())
                        && alike(run),
                // A first look's one pair holds all the long checks.
                result -> result instanceof CompareResult comparison && comparison.verdict() != Verdict.SCREENED
                        ? comparison.pairs()
                        : 0);
    }

    /** The mean time of a launch in a run that had this baseline; at best, one of this job on this workload. */
    Optional<Long> launchMs(Job job) {
        Predicate<RunFolder> sameBaseline = run -> new TrialFiles(run)
                .identity().sides().values().stream()
                        .anyMatch(side -> side.key().equals(key(spec.sides().getFirst())));
        return latest(
                        sameBaseline
                                .and(this::alike)
                                .and(run -> run.header().kind().equals(job.kind())),
                        History::launches)
                .or(() -> latest(sameBaseline, History::launches));
    }

    /** The pace of this baseline under prompts and a concurrency like these, in the latest run that shows it. */
    Optional<LoadFit.Pace> pace() {
        return runs.stream()
                .flatMap(run -> {
                    try {
                        TrialSpec earlier = run.read(RunFolder.SPEC, TrialSpec.class);
                        return hasBaseline(run)
                                        && earlier.workload()
                                                .withRequests(1)
                                                .equals(spec.workload().withRequests(1))
                                ? new TrialFiles(run)
                                        .readAttempt(1, 1, earlier.sides().subList(0, 1)).launches().stream()
                                                .flatMap(launch -> LoadFit.Pace.of(launch, earlier.workload()).stream())
                                : Stream.<LoadFit.Pace>empty();
                    } catch (DamagedEvidenceException e) {
                        return Stream.<LoadFit.Pace>empty();
                    }
                })
                .findFirst();
    }

    /** Where the time went in the latest run with this baseline and workload. */
    Optional<SortedMap<TimePart, Long>> phasesMs() {
        return runs.stream()
                .flatMap(run -> {
                    try {
                        return Optional.of(run)
                                .filter(each -> hasBaseline(each) && alike(each))
                                .flatMap(PastSide::result)
                                .flatMap(RunResult::timeSpent)
                                .map(TimeSpent::phasesMs)
                                .stream();
                    } catch (DamagedEvidenceException e) {
                        return Stream.<SortedMap<TimePart, Long>>empty();
                    }
                })
                .findFirst();
    }

    private boolean hasBaseline(RunFolder run) {
        Fingerprint baseline = new TrialFiles(run)
                .identity()
                .sides()
                .get(run.read(RunFolder.SPEC, TrialSpec.class).baselineName());
        return baseline != null && baseline.key().equals(key(spec.sides().getFirst()));
    }

    private boolean alike(RunFolder run) {
        TrialSpec earlier = run.read(RunFolder.SPEC, TrialSpec.class);
        return earlier.workload().equals(spec.workload())
                && earlier.checks().sameSize(spec.checks())
                && BlockPlan.topUp(earlier, 0) == BlockPlan.topUp(spec, 0);
    }

    private static int launches(RunResult result) {
        return switch (result) {
            case CompareResult own -> own.launches();
            case AblationResult own -> own.launches();
            case QualificationResult own -> own.launches();
            case RoundResult own -> own.launches();
            case SearchResult own -> own.launches();
            case CheckResult _, BenchResult _ -> 0;
        };
    }

    /** The time of the latest such run, divided by a count from its result. */
    private Optional<Long> latest(Predicate<RunFolder> which, ToIntFunction<RunResult> count) {
        return runs.stream()
                .flatMap(run -> {
                    try {
                        return Optional.of(run)
                                .filter(which)
                                .flatMap(PastSide::result)
                                .filter(result -> count.applyAsInt(result) > 0)
                                .flatMap(result ->
                                        result.timeSpent().map(time -> time.totalMs() / count.applyAsInt(result)))
                                .stream();
                    } catch (DamagedEvidenceException e) {
                        return Stream.<Long>empty();
                    }
                })
                .findFirst();
    }
}
