package dev.paceproof.report.check;

import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.judge.result.CheckResult;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.gates.ScopeParts;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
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
                details);
    }
}
