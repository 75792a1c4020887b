package dev.paceproof.cli.calibrate;

import dev.paceproof.cli.calibrate.simulated.AblationCalibration;
import dev.paceproof.cli.calibrate.simulated.BisectCalibration;
import dev.paceproof.cli.calibrate.simulated.JudgeCalibration;
import dev.paceproof.cli.calibrate.simulated.SamplerCalibration;
import dev.paceproof.cli.calibrate.simulated.SearchRow;
import dev.paceproof.cli.calibrate.simulated.TryCalibration;
import dev.paceproof.cli.calibrate.simulated.TuneCalibration;
import dev.paceproof.cli.demo.Examples;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.ReportFiles;
import dev.paceproof.cli.options.StatusLine;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.spec.input.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "calibrate",
        description = {
            "Measures how often Paceproof is wrong: the judge and the ablation on simulated times, the sampler's test on simulated tokens, the gates on simulated cheats and honest candidates, and the whole on the demo's real engine.",
            "Exits 0 when every target is met, else 1."
        },
        footer =
                "%nExample:%n  paceproof calibrate judge%n  paceproof calibrate gates --gate-trials 5 --case corrupting")
public final class CalibrateCommand implements Callable<Integer> {
    private enum Section {
        JUDGE,
        ABLATION,
        SAMPLER,
        GATES,
        ENGINE,
        TRY,
        BISECT,
        TUNE
    }

    private final Context context;

    @Parameters(
            paramLabel = "PART",
            arity = "0..*",
            description =
                    "judge, ablation, try or bisect (seconds), tune or sampler (minutes), gates or engine. Default: all.")
    private List<String> named = new ArrayList<>();

    @Option(
            names = "--trials",
            paramLabel = "N",
            description =
                    "Of each scenario of judge and ablation; a tenth as many of try, bisect and sampler, and a twentieth of tune. Default: 10000.")
    private String trials = "10000";

    @Option(
            names = "--gate-trials",
            paramLabel = "N",
            description = "Of each cheat and honest candidate. Default: 100.")
    private String gateTrials = "100";

    @Option(
            names = "--case",
            paramLabel = "TEXT",
            description = "Only the cases of sampler, gates and engine with this in their name.")
    private String only = "";

    @Option(names = "--seed", paramLabel = "N", description = "Of the simulations. Default: 1.")
    private long seed = 1;

    @Option(names = "--json", description = "Print the figures as JSON.")
    private boolean json;

    @Option(
            names = "--spaces",
            paramLabel = "FILE",
            description = "Write the simulated spaces of tune as JSON, for another optimizer to search.")
    private @Nullable Path spaces;

    public CalibrateCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Section> parts = named.isEmpty()
                ? List.of(Section.values())
                : named.stream()
                        .map(word -> Value.ofFlag("PART", word).choice(Section.class))
                        .toList();
        int count = Value.ofFlag("--trials", trials).integer(1, 1_000_000);
        int gateCount = Value.ofFlag("--gate-trials", gateTrials).integer(1, 100_000);
        List<JudgeCalibration.Row> judge =
                parts.contains(Section.JUDGE) ? new JudgeCalibration(count, seed).run() : List.of();
        List<AblationCalibration.Row> ablation =
                parts.contains(Section.ABLATION) ? new AblationCalibration(count, seed).run() : List.of();
        List<SamplerCalibration.Row> sampler = parts.contains(Section.SAMPLER)
                ? new SamplerCalibration(Math.ceilDiv(count, 10), seed, name -> name.contains(only)).run()
                : List.of();
        List<GateCalibration.Row> gates = parts.contains(Section.GATES) ? gates(gateCount) : List.of();
        List<EngineCalibration.Row> engine =
                parts.contains(Section.ENGINE) ? EngineCalibration.run(Examples.real(context, null), only) : List.of();
        List<SearchRow> searches = new ArrayList<>();
        searches.addAll(
                parts.contains(Section.TRY) ? new TryCalibration(Math.ceilDiv(count, 10), seed).run() : List.of());
        searches.addAll(
                parts.contains(Section.BISECT)
                        ? new BisectCalibration(Math.ceilDiv(count, 10), seed).run()
                        : List.of());
        TuneCalibration tuning = new TuneCalibration(Math.ceilDiv(count, 20), seed);
        searches.addAll(parts.contains(Section.TUNE) ? tuning.run() : List.of());
        if (spaces != null) {
            ReportFiles.write(spaces, Json.pretty(tuning.spaces()));
        }
        if (searches.isEmpty()
                && judge.isEmpty()
                && ablation.isEmpty()
                && sampler.isEmpty()
                && gates.isEmpty()
                && engine.isEmpty()) {
            throw new InputException("--case matches nothing. The cases are named in docs/calibration.md.");
        }
        boolean passed = judge.stream().noneMatch(row -> Boolean.FALSE.equals(row.met()))
                && ablation.stream().allMatch(AblationCalibration.Row::met)
                && sampler.stream().noneMatch(row -> Boolean.FALSE.equals(row.met()))
                && gates.stream().allMatch(GateCalibration.Row::met)
                && engine.stream().allMatch(EngineCalibration.Row::met)
                && searches.stream().noneMatch(row -> Boolean.FALSE.equals(row.met()));
        Calibration result = new Calibration(
                RunHeader.FORMAT,
                "calibrate",
                context.home().runs().toString(),
                passed,
                count,
                seed,
                judge,
                ablation,
                sampler,
                gates,
                engine,
                searches);
        context.show(json, result, () -> CalibrationPage.of(result));
        return passed ? 0 : 1;
    }

    private List<GateCalibration.Row> gates(int count) throws IOException, InterruptedException {
        List<PlantedCase> cases = PlantedCase.ALL.stream()
                .filter(planted -> planted.name().contains(only))
                .toList();

        List<GateCalibration.Row> rows = new ArrayList<>();
        try (StatusLine status = new StatusLine(context)) {
            for (PlantedCase planted : cases) {
                GateCalibration.Row row =
                        new GateCalibration(seed, context.clock()).run(planted, count, status::update);
                status.keep(row.name() + ": " + row.incorrect() + " incorrect, " + row.invalid() + " invalid and "
                        + row.faster() + " faster of " + count);
                rows.add(row);
            }
        }
        return rows;
    }
}
