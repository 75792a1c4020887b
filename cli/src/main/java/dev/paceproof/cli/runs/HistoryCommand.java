package dev.paceproof.cli.runs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.judge.result.TryResult;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.history.Timeline;
import dev.paceproof.report.history.TimelinePage;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.trial.ledger.Ledger;
import java.io.File;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "history",
        description =
                "Shows a ledger's attempts, or the runs of one name, over time, and marks where the level changed.",
        footer =
                "%nExamples:%n  paceproof history --ledger ./ledger%n  paceproof history --name nightly --html nightly.html")
public final class HistoryCommand implements Callable<Integer> {
    private final Context context;

    @Option(
            names = "--ledger",
            paramLabel = "DIR",
            description = "The ledger of `try`. Default: the one in PACEPROOF_HOME that was used last.")
    private @Nullable Path ledger;

    @Option(
            names = "--name",
            paramLabel = "TEXT",
            description = "In place of a ledger: the runs that have exactly this name.")
    private @Nullable String name;

    @Option(names = "--json", description = "Print it as JSON.")
    private boolean json;

    @Option(
            names = "--csv",
            paramLabel = "FILE",
            arity = "0..1",
            fallbackValue = "-",
            description = "Write it as CSV; with no FILE, to standard output.")
    private @Nullable Path csv;

    @Option(names = "--html", paramLabel = "FILE", description = "Write it as a page with charts.")
    private @Nullable Path html;

    public HistoryCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        boolean printsCsv = Path.of("-").equals(csv);
        if ((ledger != null && name != null) || (json && printsCsv)) {
            throw new InputException("Give --ledger or --name, and print --json or --csv, but not both.");
        }
        Timeline history = name != null ? ofName(name) : ofLedger(new Ledger(ledger != null ? ledger : latestLedger()));
        if (!printsCsv) {
            context.show(json, history, () -> TimelinePage.of(history));
        }
        if (csv != null) {
            StringWriter text = new StringWriter();
            history.rows().writeCsv(text);
            if (printsCsv) {
                context.out().print(text);
            } else {
                ReportFiles.write(csv, text.toString());
            }
        }
        if (html != null) {
            ReportFiles.write(html, HtmlRenderer.render(TimelinePage.of(history)));
            context.say("Wrote " + html);
        }
        return 0;
    }

    private Path latestLedger() {
        return Stream.of(requireNonNullElse(Ledger.all(context.home()).toFile().listFiles(), new File[0]))
                .max(Comparator.comparingLong(folder -> new File(folder, "attempts").lastModified()))
                .map(File::toPath)
                .orElseThrow(
                        () -> new InputException(
                                "There is no ledger yet. `paceproof try` starts one; --ledger names one elsewhere, and --name shows other runs."));
    }

    private Timeline ofName(String wanted) {
        List<RunSummary> runs = RunSummaries.of(context.runs()).stream()
                .filter(run -> wanted.equals(run.name()) && run.finished())
                .sorted(Comparator.comparing(run -> requireNonNull(run.createdAt())))
                .toList();
        if (runs.isEmpty()) {
            throw new InputException(
                    "No finished run is named " + Format.quoted(wanted) + ". `paceproof runs` lists their names.");
        }
        Policy.PrimaryMetric metric = runs.reversed().stream()
                .flatMap(run -> Stream.ofNullable(run.primaryMetric()))
                .findFirst()
                .orElse(null);
        return Timeline.of(
                context.home().runs().toString(),
                wanted,
                metric,
                null,
                IntStream.range(0, runs.size())
                        .mapToObj(i -> {
                            RunSummary run = runs.get(i);
                            Optional<Revision> commit =
                                    Optional.ofNullable(run.commits().get(Side.CANDIDATE));
                            return new Timeline.Entry(
                                    i + 1,
                                    run.id(),
                                    run.createdAt(),
                                    commit.map(Revision::words).orElse(String.valueOf(run.id())),
                                    commit.map(Revision::hash).orElse(null),
                                    null,
                                    requireNonNullElse(run.verdict(), run.outcome()),
                                    false,
                                    run.outcome(),
                                    run.score(),
                                    run.scoreInterval(),
                                    null,
                                    run.primaryMetric() == metric ? run.figure() : null,
                                    null,
                                    null,
                                    null,
                                    null,
                                    run.runDir(),
                                    false);
                        })
                        .toList());
    }

    private Timeline ofLedger(Ledger book) {
        TrialSpec spec = book.terms()
                .orElseThrow(() -> new InputException(book.folder()
                        + " is no ledger, or has no attempt yet. `paceproof try FILE --ledger DIR` starts one."))
                .spec();
        List<Ledger.Entry> promoted = book.promotions();
        TryPlan.Best best = promoted.isEmpty()
                ? new TryPlan.Best(0, "the original", spec.sides().getFirst().commandLine(), null)
                : book.result(promoted.getLast()).orElseThrow().best();
        return Timeline.of(
                book.folder().toString(),
                spec.name(),
                spec.policy().primaryMetric(),
                best,
                book.entries().stream()
                        .map(entry -> describe(book, entry, promoted.contains(entry)))
                        .toList());
    }

    private Timeline.Entry describe(Ledger book, Ledger.Entry entry, boolean promoted) {
        Path folder = book.folder().resolve(entry.runDir());
        Optional<RunSummary> run = Optional.of(folder)
                .filter(path -> Files.exists(path.resolve(RunFolder.HEADER)))
                .map(path -> RunSummary.of(RunFolder.open(path), context.runs()));
        Optional<TryResult> result = book.result(entry);
        Optional<Double> total = entry.total()
                ? run.map(RunSummary::score).map(score -> 1 / (1 - score))
                : result.filter(_ -> promoted).map(TryResult::total).map(TryResult.Total::speedup);
        String outcome = run.map(RunSummary::outcome).orElse("deleted");
        return new Timeline.Entry(
                entry.number(),
                run.map(RunSummary::id).orElse(null),
                run.map(RunSummary::createdAt).orElse(null),
                entry.note(),
                run.map(own -> own.commits().get(Side.CANDIDATE))
                        .map(Revision::hash)
                        .orElse(null),
                entry.parent(),
                run.map(RunSummary::verdict).orElse(outcome),
                promoted,
                result.map(own -> own.promoted() && !promoted
                                ? "It won against a best that had been replaced by then."
                                : String.join(" ", own.reasons()))
                        .orElse(outcome),
                run.map(RunSummary::score).orElse(null),
                run.map(RunSummary::scoreInterval).orElse(null),
                result.filter(own -> own.verdict() != Verdict.INCORRECT)
                        .map(TryResult::screenedScore)
                        .orElse(null),
                promoted
                        ? run.map(RunSummary::figure).orElse(null)
                        : result.map(TryResult::memory)
                                .filter(memory -> memory.attemptsSince() == 0)
                                .map(memory -> memory.figures().getLast())
                                .orElse(null),
                total.orElse(null),
                result.map(TryResult::launches).orElse(null),
                result.map(TryResult::repeatOf).orElse(null),
                entry.diff() == null
                        ? null
                        : book.folder().resolve(entry.diff()).toString(),
                folder.toString(),
                false);
    }
}
