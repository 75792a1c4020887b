package dev.paceproof.trial.calibration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AblationCalibrationTest {
    @Test
    void findsThePlantedWinnerInFewLaunchesAndSeldomCrownsNoise() {
        List<AblationCalibration.Row> rows = new AblationCalibration(300, 1).run();

        assertThat(rows.getFirst().share()).isGreaterThanOrEqualTo(0.95);
        assertThat(rows.getFirst().medianLaunches()).isBetween(32.0, 36.0);
        assertThat(rows.subList(1, rows.size())).hasSize(5).allMatch(row -> row.share() <= 0.05);
    }
}
