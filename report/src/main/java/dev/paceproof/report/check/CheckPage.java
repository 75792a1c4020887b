package dev.paceproof.report.check;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.core.evidence.RunHeader;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.requests.Capabilities;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.verdict.CheckResult;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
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
        summary.addAll(GateParts.list(result.gates()));
        summary.addAll(GateParts.suites(result.gates()));

        CheckResult.Origin reference = result.reference();
        List<Part> details = new ArrayList<>(GateParts.details(result.gates()));
        details.add(new Part.Heading("The run"));
        details.add(new Part.Table(
                List.of("what", "value"),
                List.of(
                        List.of("run", header.id() + ", started " + header.createdAt()),
                        List.of("server (the candidate)", result.url() + ": " + engine(result.engine())),
                        List.of(
                                "reference (the baseline)",
                                reference == null
                                        ? "none"
                                        : "run " + reference.runId() + ": " + engine(reference.engine())),
                        List.of("seed", Long.toString(result.seed())),
                        List.of("Paceproof", header.paceproofVersion() + ", judge version " + result.judgeVersion()),
                        List.of("evidence digest", requireNonNullElse(digest, Format.ABSENT))),
                false));
        return new Page(
                "check",
                result.passed() ? "passed" : "failed",
                result.passed() ? Page.Tone.GOOD : Page.Tone.BAD,
                result.summary(),
                summary,
                details);
    }

    private static String engine(@Nullable Capabilities engine) {
        return engine == null
                ? "not reached"
                : Json.word(engine.dialect()) + (engine.version() == null ? "" : " " + engine.version()) + ", "
                        + engine.model();
    }
}
