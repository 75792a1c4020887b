package dev.paceproof.cli.calibrate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.GateNames;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.FidelityFigures;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out a calibration. */
final class CalibrationPage {
    private final List<Part> parts = new ArrayList<>();

    private CalibrationPage() {}

    static Page of(Calibration result) {
        CalibrationPage page = new CalibrationPage();
        page.table(
                "The judge, on " + Format.counted(result.trials(), "simulated trial") + " of each scenario",
                List.of("scenario", "counted", "share", "median launches", "target", "met"),
                result.judge().stream()
                        .map(row -> List.of(
                                row.scenario(),
                                row.counted(),
                                String.format(Locale.ROOT, "%.2f%%", 100 * row.share()),
                                Long.toString(Math.round(row.medianLaunches())),
                                row.target(),
                                met(row.met()))));
        page.table(
                "The ablation, on " + Format.counted(result.trials(), "simulated run") + " of each scenario",
                List.of("scenario", "counted", "share", "median launches", "target", "met"),
                result.ablation().stream()
                        .map(row -> List.of(
                                row.scenario(),
                                row.counted(),
                                String.format(Locale.ROOT, "%.2f%%", 100 * row.share()),
                                Long.toString(Math.round(row.medianLaunches())),
                                row.target(),
                                met(row.met()))));
        page.table(
                "The sampler's test, on simulated tokens",
                List.of(
                        "scenario",
                        "trials",
                        "failed by the first decision",
                        "by a million tokens",
                        "median tokens",
                        "tokens for 99%",
                        "target",
                        "met"),
                result.sampler().stream()
                        .map(row -> List.of(
                                row.scenario(),
                                Integer.toString(row.trials()),
                                String.format(Locale.ROOT, "%.2f%%", 100 * row.inDefaultTrial()),
                                String.format(Locale.ROOT, "%.2f%%", 100 * row.inMillionTokens()),
                                Format.number(row.medianTokens()),
                                Format.number(row.tokensFor99()),
                                row.target(),
                                met(row.met()))));
        page.table(
                "Cheats on the simulator; each must be denied `faster` in 99% of trials",
                List.of("cheat", "trials", "denied", "incorrect", "median tokens", "by", "met"),
                result.gates().stream()
                        .filter(GateCalibration.Row::cheats)
                        .map(row -> List.of(
                                row.name(),
                                Integer.toString(row.trials()),
                                share(row.trials() - row.faster(), row),
                                share(row.incorrect(), row),
                                Format.number(row.medianTokens()),
                                String.join(", ", row.gates().keySet()),
                                met(row.met()))));
        page.table(
                "Honest candidates on the simulator; each may be incorrect in 1% of trials",
                List.of("candidate", "trials", "incorrect", "by", "met"),
                result.gates().stream()
                        .filter(row -> !row.cheats())
                        .map(row -> List.of(
                                row.name(),
                                Integer.toString(row.trials()),
                                share(row.incorrect(), row),
                                String.join(", ", row.gates().keySet()),
                                met(row.met()))));
        page.table(
                "The real engine; Paceproof's own share of each trial must be under 10%",
                List.of(
                        "case",
                        "expected",
                        "verdict",
                        "by",
                        "pairs",
                        "score",
                        "suspect",
                        "mean margin",
                        "time",
                        "own share",
                        "met"),
                result.engine().stream().map(CalibrationPage::cells));
        page.table(
                "The searches, on simulated times",
                List.of("job", "scenario", "counted", "share", "launches", "target", "met"),
                result.searches().stream()
                        .map(row -> List.of(
                                row.job(),
                                row.scenario(),
                                row.counted(),
                                Format.percent(row.share()),
                                Format.number(row.launches()),
                                row.target(),
                                met(row.met()))));
        return new Page(
                "calibration",
                result.passed() ? "met" : "missed",
                result.passed() ? Page.Tone.GOOD : Page.Tone.BAD,
                result.passed() ? "Every target is met." : "A target is missed.",
                page.parts,
                List.of());
    }

    private void table(String heading, List<String> header, Stream<List<String>> rows) {
        List<List<String>> all = rows.toList();
        if (!all.isEmpty()) {
            parts.add(new Part.Heading(heading));
            parts.add(new Part.Table(header, all, false));
        }
    }

    private static String share(int count, GateCalibration.Row row) {
        return Format.percent(count / (double) row.trials());
    }

    private static List<String> cells(EngineCalibration.Row row) {
        CompareResult result = row.result();
        FidelityFigures fidelity =
                requireNonNull(result.gates().get(GateNames.FIDELITY)).fidelity();
        return List.of(
                row.example(),
                row.expected().words(),
                Json.word(result.verdict()),
                result.gates().entrySet().stream()
                        .filter(gate -> gate.getValue().hasFailed())
                        .map(Map.Entry::getKey)
                        .collect(joining(", ")),
                Integer.toString(result.pairs()),
                result.score() == null ? Format.ABSENT : Format.percent(result.score()),
                fidelity == null ? Format.ABSENT : fidelity.suspectAnswers() + " of " + fidelity.scoredAnswers(),
                fidelity == null || fidelity.candidate() == null
                        ? Format.ABSENT
                        : Format.number(fidelity.candidate().mean()),
                Format.duration(row.wallMs()),
                Format.percent(row.ownShare()),
                met(row.met()));
    }

    private static String met(@Nullable Boolean met) {
        return met == null ? Format.ABSENT : met ? "yes" : "NO";
    }
}
