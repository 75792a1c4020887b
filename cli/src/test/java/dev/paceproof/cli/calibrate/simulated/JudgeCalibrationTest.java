package dev.paceproof.cli.calibrate.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JudgeCalibrationTest {
    /** Each bound is the target, less three standard errors of so few trials. */
    @Test
    void theJudgeIsNearEveryTargetAndHasItsKnownMiss() {
        List<JudgeCalibration.Row> rows = new JudgeCalibration(1000, 1).run();

        assertThat(rows)
                .filteredOn(row -> row.counted().equals("false faster"))
                .hasSize(7)
                .allMatch(row -> row.share() < 0.02);
        assertThat(rows)
                .filteredOn(row -> row.scenario().startsWith("a 10% gain"))
                .extracting(JudgeCalibration.Row::share)
                .zipSatisfy(
                        List.of(0.98, 0.87, 0.93, 0.87),
                        (share, least) -> assertThat(share).isGreaterThan(least));
        assertThat(rows)
                .filteredOn(row -> row.target().equals("at most 10%"))
                .hasSize(4)
                .allMatch(row -> row.share() < 0.11);
        assertThat(rows)
                .filteredOn(row -> row.scenario().equals("a 10% gain; normal, 2%"))
                .singleElement()
                .matches(row -> row.medianLaunches() == 8);
        assertThat(rows.getLast().share())
                .as("four pairs often see no slow launch")
                .isGreaterThan(Math.pow(0.9, 4) - 0.05);
    }

    @Test
    void oneFalseWinInFiftyTrialsMissesTheTarget() {
        assertThat(LongStream.range(0, 200)
                        .boxed()
                        .flatMap(seed -> new JudgeCalibration(50, seed).run().stream())
                        .filter(row -> row.counted().equals("false faster") && row.share() == 0.02)
                        .findFirst())
                .hasValueSatisfying(row -> assertThat(row.met()).isFalse());
    }
}
