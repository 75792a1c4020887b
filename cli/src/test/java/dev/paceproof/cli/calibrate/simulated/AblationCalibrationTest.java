package dev.paceproof.cli.calibrate.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AblationCalibrationTest {
    /** The bound on false winners is the target, and three standard errors of so few runs. */
    @Test
    void findsThePlantedWinnerInFewLaunchesAndSeldomCrownsNoise() {
        List<AblationCalibration.Row> rows = new AblationCalibration(500, 1).run();

        assertThat(rows.getFirst().share()).isGreaterThanOrEqualTo(0.95);
        assertThat(rows.getFirst().medianLaunches()).isBetween(22.0, 24.0);
        assertThat(rows.subList(1, rows.size())).hasSize(6).allMatch(row -> row.share() < 0.025);
        assertThat(rows.getFirst().met()).isTrue();
    }

    @Test
    void oneFalseWinnerInTwentyFiveRunsMissesTheTarget() {
        assertThat(LongStream.range(0, 200)
                        .boxed()
                        .flatMap(seed -> new AblationCalibration(25, seed).run().stream())
                        .filter(row -> row.counted().equals("named one") && row.share() == 0.04)
                        .findFirst())
                .hasValueSatisfying(row -> assertThat(row.met()).isFalse());
    }
}
