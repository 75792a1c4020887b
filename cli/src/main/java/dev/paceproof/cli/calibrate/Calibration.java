package dev.paceproof.cli.calibrate;

import dev.paceproof.cli.calibrate.simulated.AblationCalibration;
import dev.paceproof.cli.calibrate.simulated.JudgeCalibration;
import dev.paceproof.cli.calibrate.simulated.SamplerCalibration;
import dev.paceproof.cli.calibrate.simulated.SearchRow;
import java.util.List;

/** The figures of the parts that were run; the other lists are empty. */
record Calibration(
        int format,
        String kind,
        String runDir,
        boolean passed,
        int trials,
        long seed,
        List<JudgeCalibration.Row> judge,
        List<AblationCalibration.Row> ablation,
        List<SamplerCalibration.Row> sampler,
        List<GateCalibration.Row> gates,
        List<EngineCalibration.Row> engine,
        List<SearchRow> searches) {}
