package dev.paceproof.cli.compare;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.core.evidence.RunFolder;
import dev.paceproof.core.input.ShellWords;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.spec.TrialSpec;
import dev.paceproof.core.trial.TrialIdentity;
import dev.paceproof.core.verdict.CompareResult;
import dev.paceproof.report.page.Page;
import dev.paceproof.trial.compare.Comparisons;
import dev.paceproof.trial.compare.Progress;
import dev.paceproof.trial.compare.TrialPlan;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a comparison before a user: shows its progress, writes its reports, and says how to go on after Ctrl-C. */
public final class CompareSession implements Progress {
    private final Context context;
    private final StatusLine status;
    private volatile @Nullable Path folder;

    private interface Job {
        Comparisons.Outcome run(Comparisons comparisons) throws InterruptedException;
    }

    public CompareSession(Context context) {
        this.context = context;
        this.status = new StatusLine(context);
    }

    /** With {@code show} false, nothing is printed on standard output. */
    public CompareResult run(TrialSpec spec, @Nullable Path specFile, @Nullable Path out, boolean show)
            throws InterruptedException {
        return present(
                show,
                comparisons -> comparisons.run(spec, specFile, out, Context.version(), started -> {
                    folder = started.root();
                    note("Comparing \"" + spec.name() + "\": " + spec.policy().minPairs() + " to "
                            + spec.policy().maxPairs() + " pairs. Evidence: " + folder);
                }));
    }

    CompareResult resume(RunFolder run, boolean restated, Function<TrialIdentity, TrialSpec> respecified, boolean show)
            throws InterruptedException {
        folder = run.root();
        return present(show, comparisons -> comparisons.resume(run, restated, respecified));
    }

    TrialPlan plan(TrialSpec spec, @Nullable Path specFile) {
        try (status) {
            return comparisons().plan(spec, specFile);
        }
    }

    private Comparisons comparisons() {
        return new Comparisons(context.home(), context.clock(), this);
    }

    private CompareResult present(boolean show, Job job) throws InterruptedException {
        Thread farewell = new Thread(() -> Optional.ofNullable(folder)
                .ifPresent(
                        path -> note("Stopped. Continue with: paceproof resume " + ShellWords.quote(path.toString()))));
        Runtime.getRuntime().addShutdownHook(farewell);
        Comparisons.Outcome outcome;
        try (status) {
            outcome = job.run(comparisons());
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(farewell);
            } catch (IllegalStateException _) {
                // The process is being stopped, which is what the hook is for.
            }
        }
        Page page = CompareKind.page(outcome.folder(), outcome.judgement());
        ReportFiles.write(page, outcome.folder().root());
        if (show) {
            context.out().print("\n" + context.terminal().render(page) + "\n");
        }
        context.say("Report: " + outcome.folder().root().resolve(ReportFiles.HTML));
        return outcome.folder().read(RunFolder.RESULT, CompareResult.class);
    }

    /** Prints the JSON if it was asked for, and gives the exit status. */
    int conclude(CompareResult result, boolean json) {
        if (json) {
            context.out().print(Json.pretty(result));
        }
        return result.verdict().exitStatus();
    }

    @Override
    public void doing(String activity) {
        status.update(activity);
    }

    @Override
    public void note(String line) {
        status.keep(line);
    }
}
