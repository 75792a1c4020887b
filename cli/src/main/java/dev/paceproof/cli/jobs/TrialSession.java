package dev.paceproof.cli.jobs;

import dev.paceproof.cli.log.Log;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.options.RunKind;
import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.cli.options.UnfinishedRun;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.spec.TunePlan;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.ShellWords;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.evidence.trial.TrialIdentity;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.report.page.Page;
import dev.paceproof.trial.jobs.BudgetChange;
import dev.paceproof.trial.jobs.TrialPlan;
import dev.paceproof.trial.jobs.Trials;
import dev.paceproof.trial.loop.Progress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Runs a trial before a user: shows its progress, writes its reports, and says how to go on after Ctrl-C. */
public final class TrialSession implements Progress {
    private final Context context;
    private final StatusLine status;
    private final boolean unsandboxedAllowed;
    private volatile @Nullable Path folder;
    private volatile @Nullable TrialEvidence soFar;

    private interface Work {
        Trials.Outcome run(Trials trials) throws InterruptedException;
    }

    public TrialSession(Context context) {
        this(context, false);
    }

    TrialSession(Context context, boolean unsandboxedAllowed) {
        this.unsandboxedAllowed = unsandboxedAllowed;
        this.context = context;
        this.status = new StatusLine(context);
    }

    /** With {@code show} false, nothing is printed on standard output. */
    public RunFolder run(TrialSpec spec, @Nullable Path specFile, @Nullable Path out, boolean show)
            throws InterruptedException {
        return run(spec, RuleSets.RELEASED.latest().version(), specFile, out, show, _ -> {});
    }

    RunFolder run(
            TrialSpec spec,
            int judgeVersion,
            @Nullable Path specFile,
            @Nullable Path out,
            boolean show,
            Consumer<RunFolder> listener)
            throws InterruptedException {
        Log.conceal(Secrets.of(spec));
        return present(
                show,
                trials -> trials.run(spec, judgeVersion, specFile, out, Context.version(), started -> {
                    folder = started.root();
                    listener.accept(started);
                    note(opening(spec) + ". Evidence: " + folder);
                }));
    }

    RunFolder resume(
            RunFolder run,
            BudgetChange change,
            boolean restated,
            Function<TrialIdentity, TrialSpec> respecified,
            boolean show)
            throws InterruptedException {
        folder = run.root();
        return present(
                show,
                trials -> trials.resume(run, change, restated, respecified.andThen(spec -> {
                    Log.conceal(Secrets.of(spec));
                    return spec;
                })));
    }

    TrialPlan plan(TrialSpec spec, @Nullable Path specFile, @Nullable Path out) throws InterruptedException {
        try (status) {
            return trials().plan(spec, specFile, out);
        }
    }

    private Trials trials() {
        return new Trials(context.home(), context.runs(), context.clock(), this, unsandboxedAllowed);
    }

    private RunFolder present(boolean show, Work work) throws InterruptedException {
        try {
            Trials.Outcome outcome = watch(work);
            report(
                    outcome.folder(),
                    RunKind.judge(outcome.evidence(), outcome.folder().seals().digest()),
                    show);
            return outcome.folder();
        } catch (RuntimeException | Error e) {
            Path started = folder;
            if (started == null) {
                throw e;
            }
            throw UnfinishedRun.resumable(started, e);
        }
    }

    private Trials.Outcome watch(Work work) throws InterruptedException {
        try (ShutdownHook _ = new ShutdownHook(this::stopped);
                status) {
            return work.run(trials());
        }
    }

    /** It all goes to standard error, which holds no result and outlives a pipe that the same Ctrl-C has ended. */
    private void stopped() {
        Path started = folder;
        TrialEvidence evidence = soFar;
        if (started == null) {
            return;
        }
        try {
            if (evidence != null && evidence.lastBlock() > 0) {
                status.close();
                context.err()
                        .print("\n"
                                + context.terminal()
                                        .render(RunKind.judge(evidence, null)
                                                .page()
                                                .get()) + "\n");
            } else if (evidence != null) {
                note("No block had ended, so there are no figures yet.");
            }
        } finally {
            note("Stopped. Continue with: paceproof resume " + ShellWords.quote(started.toString()));
        }
    }

    /** Shows a run from another host, and gives the exit status. Its result is computed again, with this host's paths. */
    int adopt(RunFolder run, boolean json) {
        RunKind.Judged judged = RunKind.judge(run);
        report(run, judged, !json);
        if (json) {
            context.out().print(Json.pretty(judged.result()));
        }
        return judged.result().exitStatus();
    }

    private void report(RunFolder run, RunKind.Judged judged, boolean show) {
        Page page = judged.page().get();
        ReportFiles.write(page, run.root());
        if (show) {
            context.out().print("\n" + context.terminal().render(page) + "\n");
        }
        context.say("Report: " + run.root().resolve(ReportFiles.HTML));
    }

    /** Prints the JSON if it was asked for, and gives the exit status. */
    public int conclude(RunFolder run, boolean json) {
        if (json) {
            // As it was sealed, which for an earlier release's run is with that release's keys.
            context.out().print(Json.pretty(run.read(RunFolder.RESULT, JsonNode.class)));
        }
        return RunKind.recorded(run).exitStatus();
    }

    private static String opening(TrialSpec spec) {
        String name = Format.quoted(spec.name());
        String pairs = spec.policy().minPairs() + " to " + spec.policy().maxPairs() + " pairs";
        return switch (Job.of(spec)) {
            case COMPARE ->
                "Comparing " + name + ": "
                        + (spec.policy().untimed()
                                ? "one pair, untimed"
                                : spec.policy().quick() ? "a first look at one pair" : pairs);
            case ABLATE, ROUND ->
                "Ablating " + name + ": " + Format.counted(spec.sides().size() - 1, "variant");
            case TRY -> "Trying attempt " + spec.plan(TryPlan.class).number() + " of " + name;
            case BISECT ->
                "Bisecting " + name + ": "
                        + Format.counted(spec.plan(BisectPlan.class).versions().size(), "version");
            case TUNE ->
                "Tuning " + name + ": "
                        + String.format(
                                Locale.ROOT, "%,d", spec.plan(TunePlan.class).combinations())
                        + " combinations, in at most "
                        + spec.plan(TunePlan.class).maxLaunches() + " launches";
            case QUALIFY -> "Qualifying " + name + ": " + pairs + ", then starts and a smoke test";
        };
    }

    @Override
    public void doing(String activity) {
        status.update(withShortCommits(activity));
    }

    @Override
    public void doing(Supplier<String> activity) {
        status.update(() -> withShortCommits(activity.get()));
    }

    @Override
    public void reached(TrialEvidence evidence) {
        soFar = evidence;
    }

    @Override
    public void note(String line) {
        status.keep(withShortCommits(line));
    }

    /** A bisection labels its sides with whole hashes. */
    private static String withShortCommits(String line) {
        return line.replaceAll("(?<![\\w/])([0-9a-f]{10})[0-9a-f]{30}(?![\\w/])", "$1");
    }
}
