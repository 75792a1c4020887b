package dev.paceproof.report.gates;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.verdict.CanaryFigures;
import dev.paceproof.judge.verdict.Divergence;
import dev.paceproof.judge.verdict.Gate;
import dev.paceproof.judge.verdict.SuiteFigures;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Lays out the gates, for a comparison and for a check. */
public final class GateParts {
    private static final int MOST_DETAILS = 200;

    private GateParts() {}

    /** A line for each gate. */
    public static List<Part> list(String heading, Map<String, Gate> gates) {
        List<Part> parts = new ArrayList<>(List.of(new Part.Heading(heading)));
        gates.forEach((name, gate) -> parts.add(new Part.Notes(
                Json.word(gate.status()).replace('_', ' '),
                tone(gate),
                List.of(title(name) + " – " + gate.summary()))));
        return parts;
    }

    /** The answers that show the first failure. */
    public static List<Part> failure(Map<String, Gate> gates) {
        return failure(gates, true);
    }

    /** The prompt can be left out, for a page that gives it whole elsewhere. */
    public static List<Part> failure(Map<String, Gate> gates, boolean withPrompt) {
        List<Part> parts = new ArrayList<>();
        gates.entrySet().stream()
                .filter(gate -> gate.getValue().divergence() != null)
                .min(Comparator.comparing(gate -> !gate.getValue().hasFailed()))
                .ifPresent(gate -> parts.addAll(
                        divergence(gate.getKey(), requireNonNull(gate.getValue().divergence()), withPrompt)));
        gates.values().stream().filter(Gate::hasFailed).forEach(gate -> parts.addAll(MarginParts.tokens(gate, true)));
        return parts;
    }

    /** Each suite's tallies by category. */
    public static List<Part> suites(Map<String, Gate> gates) {
        List<Part> parts = new ArrayList<>();
        gates.forEach((name, gate) -> {
            SuiteFigures suite = gate.suite();
            if (suite != null && suite.notRunIds().size() < suite.total()) {
                int columns = suite.baseline() == null ? 3 : 4;
                parts.add(new Part.Table(
                        List.of(name, "passed", "of", "baseline passed").subList(0, columns),
                        suite.categories().entrySet().stream()
                                .map(row -> List.of(
                                                row.getKey().replace('_', ' '),
                                                        Integer.toString(
                                                                row.getValue().passed()),
                                                Integer.toString(row.getValue().total()),
                                                        String.valueOf(
                                                                row.getValue().baselinePassed()))
                                        .subList(0, columns))
                                .toList(),
                        true));
            }
        });
        return parts;
    }

    /** First mismatches, the tasks that did not pass, and the margins. */
    public static List<Part> details(Map<String, Gate> gates) {
        List<Part> parts = new ArrayList<>();
        gates.forEach((name, gate) -> {
            CanaryFigures canary = gate.canary();
            if (canary != null && canary.firstMismatch() != null) {
                parts.addAll(mismatch(name, canary.firstMismatch()));
            }
            SuiteFigures suite = gate.suite();
            if (suite != null && !suite.details().isEmpty() && suite.notRunIds().size() < suite.total()) {
                parts.add(new Part.Heading("Tasks that did not pass: " + name));
                parts.add(tasks(suite));
            }
            parts.addAll(MarginParts.table(gate));
            parts.addAll(gate.hasFailed() ? List.of() : MarginParts.tokens(gate, false));
        });
        return parts;
    }

    private static Part tasks(SuiteFigures suite) {
        SuiteFigures.Parity baseline = suite.baseline();
        Function<String, String> outcome = id -> suite.notRunIds().contains(id)
                ? "not run"
                : baseline == null
                        ? "failed"
                        : baseline.lostIds().contains(id)
                                ? "lost"
                                : baseline.failedIds().contains(id) ? "both fail" : "failed";
        List<List<String>> rows = new ArrayList<>(suite.details().entrySet().stream()
                .map(task -> List.of(task.getKey(), outcome.apply(task.getKey()), task.getValue()))
                .sorted(Comparator.comparing(row -> !row.get(1).equals("lost")))
                .limit(MOST_DETAILS)
                .toList());
        if (suite.details().size() > MOST_DETAILS) {
            rows.add(List.of(suite.details().size() - MOST_DETAILS + " more", "", "in result.json"));
        }
        return new Part.Table(List.of("task", "outcome", "why"), rows, false);
    }

    private static List<Part> mismatch(String canary, CanaryFigures.Mismatch first) {
        String expected = first.expected();
        return List.of(
                new Part.Heading("First mismatch: " + canary),
                new Part.Table(
                        List.of("what", "value"),
                        List.of(
                                List.of(
                                        "where",
                                        "block " + first.block() + ", "
                                                + Json.word(first.phase()).replace('_', ' ') + ", repeat "
                                                + first.repeat()),
                                List.of("text", Format.quoted(first.text())),
                                List.of("expected", expected == null ? Format.ABSENT : Format.quoted(expected)),
                                List.of(
                                        "token ids",
                                        Format.shortened(Objects.toString(first.tokenIds(), Format.ABSENT), 400)),
                                List.of(
                                        "usage",
                                        Objects.toString(first.usage().promptTokens(), Format.ABSENT) + " tokens in, "
                                                + first.usage().completionTokens() + " out; finish reason "
                                                + first.finishReason())),
                        false));
    }

    private static List<Part> divergence(String gate, Divergence at, boolean withPrompt) {
        return List.of(
                new Part.Heading("Where the answers diverge (" + gate + "; " + at.source() + ")"),
                withPrompt ? new Part.Verbatim("Prompt", at.prompt()) : new Part.Facts(List.of()),
                new Part.Paragraph("The first diverging token is number " + (at.position() + 1) + ": the baseline has "
                        + token(at.baselineToken()) + " and the candidate " + token(at.candidateToken()) + "."),
                new Part.Verbatim("Baseline", around(at.baselineAnswer(), at)),
                new Part.Verbatim("Candidate", around(at.candidateAnswer(), at)));
    }

    private static String token(String text) {
        return text.isEmpty() ? "nothing more" : Format.quoted(text);
    }

    /** The answer near the point where it parts, which is marked. */
    private static String around(String answer, Divergence at) {
        int shared = Math.min(at.sharedText().length(), answer.length());
        int start = answer.offsetByCodePoints(shared, -Math.min(200, answer.codePointCount(0, shared)));
        return (start > 0 ? "…" : "") + answer.substring(start, shared) + "▸"
                + Format.shortened(answer.substring(shared), 400);
    }

    private static Page.Tone tone(Gate gate) {
        return gate.hasPassed() ? Page.Tone.GOOD : gate.hasFailed() ? Page.Tone.BAD : Page.Tone.WARNING;
    }

    /** A gate's name in results, after plainer words where it needs them. */
    public static String title(String name) {
        return switch (name) {
            case "riders" -> "spot checks under load (riders)";
            case "fidelity" -> "agreement with the baseline (fidelity)";
            case "spelling" -> "text against token ids (spelling)";
            case "coverage" -> "other kinds of request (coverage)";
            case "sampling" -> "the temperature's effect (sampling)";
            case "load_json" -> "constrained JSON under load (load_json)";
            case "load_tool_calls" -> "tool calls under load (load_tool_calls)";
            case "sampler" -> "sampling under load (sampler)";
            default -> name.endsWith("_canary") ? "a fixed question (" + name + ")" : name;
        };
    }
}
