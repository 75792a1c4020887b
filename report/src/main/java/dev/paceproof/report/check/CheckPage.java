package dev.paceproof.report.check;

import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.gates.ScopeParts;
import dev.paceproof.report.page.Overview;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.Overviews;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out a check's result. */
public final class CheckPage {
    private CheckPage() {}

    public static Page of(CheckResult result, RunHeader header, @Nullable String digest) {
        List<Part> summary = new ArrayList<>();
        summary.add(new Part.Notes("warning", Page.Tone.WARNING, result.warnings()));
        summary.addAll(GateParts.failure(result.gates()));
        summary.addAll(GateParts.list("Gates", result.gates()));
        summary.addAll(ScopeParts.untested(result.untested()));
        summary.addAll(GateParts.suites(result.gates()));

        CheckResult.Origin reference = result.reference();
        List<Part> details = new ArrayList<>(GateParts.details(result.gates()));
        details.addAll(TrialParts.run(
                header,
                List.of(
                        List.of("server (the candidate)", result.url() + ": " + TrialParts.engine(result.engine())),
                        List.of(
                                "reference (the baseline)",
                                reference == null
                                        ? "none"
                                        : "run " + reference.runId() + ": " + TrialParts.engine(reference.engine()))),
                digest));
        return new Page(
                        "check",
                        result.passed() ? "passed" : "failed",
                        result.passed() ? Page.Tone.GOOD : Page.Tone.BAD,
                        result.summary(),
                        summary,
                        details)
                .with(new Overview(
                        "The server at " + result.url() + " (" + TrialParts.engine(result.engine()) + ")"
                                + (reference == null
                                        ? ", by itself."
                                        : ", against the saved answers of run " + reference.runId() + "."),
                        "",
                        Overviews.covers(
                                result.passed()
                                                || result.gates().values().stream()
                                                        .noneMatch(Gate::hasFailed)
                                        ? Verdict.CORRECT
                                        : Verdict.INCORRECT,
                                result.gates(),
                                result.untested()),
                        result.passed()
                                ? "To judge a change to this server, use `paceproof compare`."
                                : "Fix what the gates found, and check it again."));
    }
}
