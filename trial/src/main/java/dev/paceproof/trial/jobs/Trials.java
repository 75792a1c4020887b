package dev.paceproof.trial.jobs;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.identity.SecretValues;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.DatasetFiles;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.SearchPlan;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Continuation;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.resume.ContinuationNotes;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.load.workload.Planner;
import dev.paceproof.trial.launch.LaunchContext;
import dev.paceproof.trial.loop.Progress;
import dev.paceproof.trial.loop.TrialLoop;
import dev.paceproof.trial.machine.LocalMachine;
import dev.paceproof.trial.machine.Machine;
import dev.paceproof.trial.planners.BlockPlanners;
import dev.paceproof.trial.runs.RunIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans, runs and resumes every job that launches sides, on this machine. */
public final class Trials {
    /** A finished run. */
    public record Outcome(RunFolder folder, TrialEvidence evidence) {}

    private final Home home;
    private final RunIndex runs;
    private final InstantSource clock;
    private final Progress progress;
    private final Machine machine;
    private final SideBuilds builds;
    private final RuleSets versions;

    public Trials(Home home, InstantSource clock, Progress progress) {
        this(home, new RunIndex(home.runs()), clock, progress, false);
    }

    /** Runs are listed in the index given. Sides from source are refused where there is no sandbox, unless that is allowed. */
    public Trials(Home home, RunIndex runs, InstantSource clock, Progress progress, boolean unsandboxedAllowed) {
        this(new LocalMachine(home), RuleSets.RELEASED, home, runs, clock, progress, unsandboxedAllowed);
    }

    Trials(
            Machine machine,
            RuleSets versions,
            Home home,
            RunIndex runs,
            InstantSource clock,
            Progress progress,
            boolean unsandboxedAllowed) {
        this.versions = versions;
        builds = new SideBuilds(home, progress, unsandboxedAllowed);
        this.home = home;
        this.runs = runs;
        this.clock = clock;
        this.progress = progress;
        this.machine = machine;
    }

    /** Makes every check that a run would make before its first launch, and starts nothing. */
    public TrialPlan plan(TrialSpec spec, @Nullable Path specFile, @Nullable Path out) throws InterruptedException {
        requirePrograms(spec);
        machine.requireFit(spec);
        if (spec.plan() instanceof TryPlan attempt) {
            Fingerprint _ = machine.fingerprint(attempt.candidate());
        }
        builds.check(spec);

        TrialPlan plan = TrialPlan.of(
                Job.of(spec),
                versions.latest(),
                Secrets.mask(spec, spec.seed()),
                identify(spec, specFile),
                runs,
                new TrialPlan.Room(machine.heapBytes(), machine.freeDiskBytes(out != null ? out : home.runs())));
        plan.requireEnoughTime();
        return plan;
    }

    /** By the latest version of the judge. */
    public Outcome run(
            TrialSpec given, @Nullable Path specFile, @Nullable Path out, String version, Consumer<RunFolder> started)
            throws InterruptedException {
        return run(given, versions.latest().version(), specFile, out, version, started);
    }

    /** The listener hears of the run's folder as soon as it exists. */
    public Outcome run(
            TrialSpec given,
            int judgeVersion,
            @Nullable Path specFile,
            @Nullable Path out,
            String version,
            Consumer<RunFolder> started)
            throws InterruptedException {
        versions.require(judgeVersion, Format.quoted(given.name()));
        if (out != null) {
            RunFolder.requireUnused(out);
        }
        TrialPlan plan = plan(given, specFile, out);
        plan.warnings().forEach(progress::note);
        plan.knownFailures().forEach(failure -> progress.note(failure.sentence()));
        // A build or a download would disturb another's trial.
        try (Machine.Lock _ = lock(given)) {
            SortedMap<String, Revision> commits = builds.commits(given.sides());
            TrialSpec built = builds.build(given);
            prepare(built);
            // Read again, since the wait for the lock can be long. Large files' hashes are remembered.
            TrialIdentity identity = identify(built, specFile).with(commits);
            TrialSpec spec = RememberedLaunch.ifStillTrue(built, identity, machine.describe());
            RunHeader header = RunHeader.start(
                    Job.of(spec).kind(), judgeVersion, spec.name(), spec.seed(), machine.describe(), version, clock);
            TrialFiles files = new TrialFiles(runs.create(out, header, Secrets.mask(spec, header.seed())));
            RememberedLaunch.copyInto(files, spec);
            files.writeIdentity(identity);
            started.accept(files.folder());
            return loop(spec, files);
        }
    }

    /**
     * Continues a stopped run, or gives a finished one's result again. It never reopens one.
     *
     * @param restated whether the user has given parts of the spec again, which must then match the recorded ones
     * @param respecified gives the spec with its secrets; unless restated, it is asked only when some were masked
     */
    public Outcome resume(RunFolder folder, boolean restated, Function<TrialIdentity, TrialSpec> respecified)
            throws InterruptedException {
        return resumeAs(_ -> new Reopening.Unchanged(Reopening.FINISHED), folder, restated, respecified);
    }

    /** The same, but a run that ended undecided, as a first look or invalid goes on too, under the budget given. */
    public Outcome resume(
            RunFolder folder, BudgetChange change, boolean restated, Function<TrialIdentity, TrialSpec> respecified)
            throws InterruptedException {
        return resumeAs(
                evidence -> new Reopening(
                                new TrialFiles(folder),
                                evidence,
                                versions,
                                change,
                                Instant.ofEpochMilli(clock.millis()))
                        .decide(),
                folder,
                restated,
                respecified);
    }

    private Outcome resumeAs(
            Function<TrialEvidence, Reopening.Decision> decide,
            RunFolder folder,
            boolean restated,
            Function<TrialIdentity, TrialSpec> respecified)
            throws InterruptedException {
        // A result that stands needs no engine, and so no wait for another trial to end.
        Optional<Outcome> standing = standing(folder, decide);
        if (standing.isPresent()) {
            return standing.get();
        }
        try (Machine.Lock _ = lock(folder.read(RunFolder.SPEC, TrialSpec.class))) {
            // The trial that held the lock may have been this very run.
            standing = standing(folder, decide);
            if (standing.isPresent()) {
                return standing.get();
            }
            TrialFiles files = intact(folder);
            TrialSpec recorded = folder.read(RunFolder.SPEC, TrialSpec.class);
            TrialIdentity identity = files.identity();
            requireUnchanged(folder, recorded, identity);
            TrialSpec spec = restated || Json.pretty(recorded).contains(Secrets.MASK)
                    ? withSecrets(folder, recorded, respecified.apply(identity))
                    : recorded;
            runs.markRunning(folder);
            requireSameSides(folder, identity, spec);
            prepare(spec);
            if (!folder.finished()) {
                files.sealLeftovers();
            }
            if (decide.apply(files.read()) instanceof Reopening.Continued(Continuation continuation)) {
                files.writeContinuation(continuation);
                ContinuationNotes.of(continuation).forEach(progress::note);
            }
            return loop(files.budget().appliedTo(spec), files);
        }
    }

    /** Nothing unless the run has finished, and stays so. */
    private Optional<Outcome> standing(RunFolder folder, Function<TrialEvidence, Reopening.Decision> decide) {
        if (!folder.finished()) {
            return Optional.empty();
        }
        TrialEvidence evidence = intact(folder).read();
        if (!(decide.apply(evidence) instanceof Reopening.Unchanged(String note))) {
            return Optional.empty();
        }
        progress.note(note);
        return Optional.of(new Outcome(folder, evidence));
    }

    private static TrialFiles intact(RunFolder folder) {
        List<String> problems = folder.seals().problems();
        if (!problems.isEmpty()) {
            throw refusal(folder, problems.getFirst());
        }
        if (Job.ofKind(folder.header().kind()).isEmpty()) {
            throw refusal(folder, "a bench or a check cannot be. Run it again.");
        }
        TrialFiles files = new TrialFiles(folder);
        if (!files.began()) {
            throw new InputException(
                    folder.root() + " cannot be resumed: it was stopped before it began. Start a new run.");
        }
        return files;
    }

    private Outcome loop(TrialSpec spec, TrialFiles files) throws InterruptedException {

        try {
            return new Outcome(
                    files.folder(),
                    new TrialLoop(
                                    machine,
                                    LaunchContext.of(
                                            spec,
                                            versions.require(
                                                    files.folder().header().judgeVersion(),
                                                    files.folder().root().toString()),
                                            files,
                                            home,
                                            clock,
                                            null),
                                    evidence -> BlockPlanners.of(evidence, versions),
                                    progress,
                                    new SearchCasting(spec, builds, machine, progress))
                            .run());
        } finally {
            runs.markStopped(files.folder());
        }
    }

    private Machine.Lock lock(TrialSpec spec) throws InterruptedException {
        progress.doing("waiting for the machine lock");
        return machine.lock(spec.possibleSides(), progress::note);
    }

    private void prepare(TrialSpec spec) throws InterruptedException {
        for (Side side : spec.sides()) {
            progress.doing("preparing " + side.name());
            machine.prepare(side, progress::note);
        }
    }

    /** A smoke command is first run after hours of launches, which is too late to find it misspelt. */
    private static void requirePrograms(TrialSpec spec) {
        if (spec.plan() instanceof Qualification plan) {
            Map.of("collect", plan.collect(), "smoke", plan.smoke()).forEach((key, command) -> {
                if (!command.isEmpty()
                        && Programs.find(command.getFirst(), System.getenv(), Path.of(plan.directory()))
                                .isEmpty()) {
                    throw new InputException(
                            key + ": the program " + Format.quoted(Secrets.maskText(command.getFirst()))
                                    + " is not on the PATH, or is not executable. Write a script beside the file as ./NAME, and run chmod +x on it.");
                }
            });
        }
    }

    private TrialSpec withSecrets(RunFolder folder, TrialSpec recorded, TrialSpec restated)
            throws InterruptedException {
        // A search's sides come from a repository or a ledger, so only their secrets are taken from what is given
        // again.
        TrialSpec given = recorded.plan() instanceof SearchPlan
                ? recorded.withEachSide(side -> SecretValues.restore(side, restated.possibleSides()))
                        .with(restated.workload())
                : builds.build(restated);
        TrialSpec spec = new TrialSpec(
                recorded.name(),
                recorded.seed(),
                given.sides(),
                given.workload()
                        .with(given.workload()
                                .prompts()
                                .readAs(recorded.workload().prompts())),
                recorded.policy(),
                recorded.checks(),
                recorded.plan() instanceof Qualification plan
                        ? plan.withSecretsOf(given.plan(Qualification.class))
                        : recorded.plan() instanceof SearchPlan ? given.plan() : recorded.plan());
        if (!Json.pretty(Secrets.mask(spec, spec.seed())).equals(Json.pretty(recorded))) {
            throw refusal(
                    folder,
                    "the sides or workload given now are not the recorded ones. Secrets are not kept in the evidence, so a run that had some needs them again."
                            + " Give `resume` the same side and workload flags, and the same environment, as the run began with.");
        }
        return spec;
    }

    private void requireUnchanged(RunFolder folder, TrialSpec recorded, TrialIdentity identity) {
        Host host = machine.describe();
        if (!host.equals(folder.header().host())) {
            throw refusal(
                    folder, "the host has changed, from " + folder.header().host() + " to " + host + ".");
        }
        identity.files().forEach((file, hash) -> {
            // The spec is in the evidence, so its file may be gone; one that is there and differs shows a changed mind.
            boolean needed = file.equals(recorded.workload().prompts().dataset());
            // An attempt's file is edited all day, and the ledger has frozen what counts.
            if ((needed || (Files.exists(Path.of(file)) && !(recorded.plan() instanceof TryPlan)))
                    && !hash.equals(hashOf(Path.of(file)))) {
                throw refusal(folder, file + " has changed since the run began.");
            }
        });
    }

    private void requireSameSides(RunFolder folder, TrialIdentity identity, TrialSpec spec) {
        fingerprints(spec).forEach((side, now) -> {
            Fingerprint then = requireNonNull(identity.sides().get(side));
            if (!then.equals(now)) {
                String what = Stream.concat(then.files().keySet().stream(), now.files().keySet().stream())
                        .filter(file -> !Objects.equals(
                                then.files().get(file), now.files().get(file)))
                        .findFirst()
                        .orElse("the environment that it inherits");
                throw refusal(folder, "the " + side + "'s identity has changed: " + what + ".");
            }
        });
    }

    private static InputException refusal(RunFolder folder, String why) {
        return new InputException(folder.root() + " cannot be resumed: " + why + " Fix that, or start a new run.");
    }

    private TrialIdentity identify(TrialSpec spec, @Nullable Path specFile) {
        String file = specFile == null || !Files.isRegularFile(specFile)
                ? null
                : specFile.toAbsolutePath().normalize().toString();
        Planner.check(spec.workload());
        SortedMap<String, String> files = new TreeMap<>();
        Stream.of(file, spec.workload().prompts().dataset())
                .filter(Objects::nonNull)
                .forEach(path -> files.put(path, hashOf(Path.of(path))));
        return new TrialIdentity(fingerprints(spec), file, files);
    }

    private SortedMap<String, Fingerprint> fingerprints(TrialSpec spec) {
        progress.doing("reading what the sides are made of");

        SortedMap<String, Fingerprint> sides = new TreeMap<>();
        spec.sides().forEach(side -> sides.put(side.name(), machine.fingerprint(side)));
        return sides;
    }

    private static String hashOf(Path file) {
        try {
            return DatasetFiles.hash(file);
        } catch (IOException e) {
            throw new InputException(file + " cannot be read. Check that it is there.", e);
        }
    }
}
