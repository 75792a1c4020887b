package dev.paceproof.report.bench;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.Sweep;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.bench.BenchOutcome;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.report.page.Overview;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Page.Tone;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.Overviews;
import dev.paceproof.report.trial.WorkloadWords;
import java.util.ArrayList;
import java.util.List;

/** The report of a bench: one load, or a sweep. */
public final class BenchPage {
    private BenchPage() {}

    public static Page of(BenchOutcome findings) {
        return of(findings, true);
    }

    /** A bench that was stopped or is under way is not finished, and its figures are only a part. */
    public static Page of(BenchOutcome findings, boolean finished) {
        BenchResult result = findings.result();
        Figures figures = result.figures();
        Sweep.Axis axis = result.axis();
        List<Part> summary = new ArrayList<>();
        List<Part> details = new ArrayList<>();
        if (figures.requests().completed() > 0 && axis != null) {
            summary.add(SweepParts.table(axis, result.points()));
            summary.add(new Part.Paragraph("Times are milliseconds. The end is timed from the intended arrival."));
            summary.add(new Part.Charts(
                    SweepParts.charts(axis, result.points(), findings.spec().goals())));
            for (BenchResult.Point point : result.points()) {
                details.add(new Part.Heading("At " + axis.describe(point.load())));
                details.addAll(LoadParts.summary(point.figures()));
            }
        } else if (figures.requests().completed() > 0) {
            summary.addAll(LoadParts.summary(figures));
            details.addAll(LoadParts.details(figures, findings.curves()));
        }
        if (result.engine() != null && !figures.errors().isEmpty()) {
            List<String> errors = figures.errors().stream()
                    .map(error -> error.message() + " (" + Format.counted(error.count(), "request") + ")")
                    .toList();
            summary.add(new Part.Notes("error", Tone.BAD, errors));
        }
        if (!figures.warnings().isEmpty()) {
            summary.add(new Part.Notes("warning", Tone.WARNING, figures.warnings()));
        }
        details.add(new Part.Heading("What was run"));
        details.add(Setup.table(findings));
        Sweep sweep = findings.spec().sweep();
        Overview overview = new Overview(
                "The server at " + findings.spec().url() + ", on "
                        + (sweep == null
                                ? Overviews.load(findings.spec().workload())
                                : WorkloadWords.prompts(
                                                findings.spec().workload().prompts()) + ", at several loads")
                        + ".",
                "",
                "Nothing: a bench measures speed alone.",
                !finished
                        ? "Run it again for whole figures."
                        : result.everyRequestCompleted()
                                ? "To check its answers, use `paceproof check`. To judge a change, use `paceproof compare`."
                                : "Fix the errors, and run it again.");
        if (!finished) {
            return new Page(
                            result.name(),
                            "unfinished",
                            Tone.WARNING,
                            "It was stopped after "
                                    + Format.counted(figures.requests().completed(), "completed request")
                                    + (sweep == null
                                            ? ""
                                            : ", having begun "
                                                    + result.points().size()
                                                    + (sweep.search()
                                                            ? " loads of its search"
                                                            : " of its "
                                                                    + Format.counted(
                                                                            sweep.loads()
                                                                                    .size(),
                                                                            "load")))
                                    + ". These figures are only a part.",
                            summary,
                            details)
                    .with(overview);
        }
        boolean whole = result.everyRequestCompleted();
        return new Page(
                        result.name(),
                        whole ? "measured" : figures.requests().completed() > 0 ? "partly failed" : "failed",
                        !whole ? Tone.BAD : figures.warnings().isEmpty() ? Tone.GOOD : Tone.WARNING,
                        headline(findings),
                        summary,
                        details)
                .with(overview);
    }

    private static String headline(BenchOutcome findings) {
        BenchResult result = findings.result();
        Figures figures = result.figures();
        Capabilities engine = result.engine();
        if (engine == null) {
            return figures.errors().getFirst().message();
        }
        long completed = figures.requests().completed();
        String counts = "%s of %s completed in %s on %s."
                .formatted(
                        Format.count(completed),
                        Format.counted(completed + figures.requests().failed(), "request"),
                        Format.duration(Math.round(1000 * requireNonNullElse(figures.durationS(), 0.0))),
                        Setup.engine(engine));
        Sweep.Axis axis = result.axis();
        if (completed == 0) {
            return counts;
        }
        if (axis == null) {
            return "%s output tokens a second with %s. %s"
                    .formatted(
                            Format.number(figures.outputTokensPerS()),
                            WorkloadWords.traffic(findings.spec().workload().traffic()),
                            counts);
        }
        return SweepParts.sentence(axis, result) + " " + counts;
    }
}
