package dev.paceproof.cli.demo;

import static java.util.Objects.requireNonNull;

import dev.paceproof.cli.options.Context;
import dev.paceproof.core.evidence.RunHeader;
import dev.paceproof.core.input.Value;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.judge.Judgement;
import dev.paceproof.core.text.Format;
import dev.paceproof.core.verdict.CompareResult;
import dev.paceproof.core.verdict.FidelityFigures;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.trial.calibration.JudgeCalibration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "calibrate",
        description = {
            "Measures how often Paceproof is wrong: the judge on simulated pairs, then nine trials on the demo's real engine.",
            "Exits 0 when every target is met, else 1."
        },
        footer = "%nExample:%n  paceproof calibrate --judge-only")
public final class CalibrateCommand implements Callable<Integer> {
    private record Result(
            int format,
            String kind,
            String runDir,
            boolean passed,
            int trials,
            long seed,
            List<JudgeCalibration.Row> judge,
            List<EngineCalibration.Row> engine) {}

    private final Context context;

    @Option(names = "--judge-only", description = "Leave out the real engine. This takes seconds.")
    private boolean judgeOnly;

    @Option(names = "--trials", paramLabel = "N", description = "Simulated trials of each scenario. Default: 10000.")
    private String trials = "10000";

    @Option(names = "--seed", paramLabel = "N", description = "Of the simulated pairs. Default: 1.")
    private long seed = 1;

    @Option(names = "--json", description = "Print the figures as JSON.")
    private boolean json;

    public CalibrateCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        int count = Value.ofFlag("--trials", trials).integer(1, 1_000_000);
        List<JudgeCalibration.Row> judge = new JudgeCalibration(count, seed).run();
        List<EngineCalibration.Row> engine =
                judgeOnly ? List.of() : EngineCalibration.run(Examples.real(context, null));
        boolean passed = judge.stream().noneMatch(row -> Boolean.FALSE.equals(row.met()))
                && engine.stream().allMatch(EngineCalibration.Row::met);
        Result result = new Result(
                RunHeader.FORMAT, "calibrate", context.home().runs().toString(), passed, count, seed, judge, engine);
        context.show(json, result, () -> page(result));
        return passed ? 0 : 1;
    }

    private static Page page(Result result) {
        List<Part> parts = new ArrayList<>();
        parts.add(new Part.Heading(
                "The judge, on " + Format.counted(result.trials(), "simulated trial") + " of each scenario"));
        parts.add(new Part.Table(
                List.of("scenario", "counted", "share", "median pairs", "target", "met"),
                result.judge().stream()
                        .map(row -> List.of(
                                row.scenario(),
                                row.counted(),
                                String.format(Locale.ROOT, "%.2f%%", 100 * row.share()),
                                Long.toString(Math.round(row.medianPairs())),
                                row.target(),
                                met(row.met())))
                        .toList(),
                false));
        if (!result.engine().isEmpty()) {
            parts.add(new Part.Heading("The real engine; Paceproof's own share of each trial must be under 10%"));
            parts.add(new Part.Table(
                    List.of(
                            "example",
                            "expected",
                            "verdict",
                            "pairs",
                            "score",
                            "suspect",
                            "mean margin",
                            "time",
                            "own share",
                            "met"),
                    result.engine().stream().map(CalibrateCommand::cells).toList(),
                    false));
        }
        return new Page(
                "calibration",
                result.passed() ? "met" : "missed",
                result.passed() ? Page.Tone.GOOD : Page.Tone.BAD,
                result.passed() ? "Every target is met." : "A target is missed.",
                parts,
                List.of());
    }

    private static List<String> cells(EngineCalibration.Row row) {
        CompareResult result = row.result();
        FidelityFigures fidelity = requireNonNull(
                requireNonNull(result.gates().get(Judgement.FIDELITY)).fidelity());
        return List.of(
                row.example(),
                row.expected().words(),
                Json.word(result.verdict()),
                Integer.toString(result.pairs()),
                result.score() == null ? Format.ABSENT : Format.percent(result.score()),
                fidelity.suspectAnswers() + " of " + fidelity.scoredAnswers(),
                fidelity.candidate() == null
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
