package dev.paceproof.cli.calibrate.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AblationCalibrationTest {
    /** A true rate of 2% would meet the target in under one seed of 1,000. */
    @Test
    void findsThePlantedWinnerInFewLaunchesAndSeldomCrownsNoise() {
        List<AblationCalibration.Row> rows = new AblationCalibration(2000, 1).run();

        assertThat(rows.getFirst().share()).isGreaterThanOrEqualTo(0.95);
        assertThat(rows.getFirst().medianLaunches()).isBetween(32.0, 36.0);
        assertThat(rows.subList(1, rows.size())).hasSize(5).allMatch(row -> row.share() <= 0.01);
        assertThat(rows).allMatch(AblationCalibration.Row::met);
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
