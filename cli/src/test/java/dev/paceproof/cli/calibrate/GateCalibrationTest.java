package dev.paceproof.cli.calibrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.InstantSource;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GateCalibrationTest {
    private static GateCalibration.Row once(PlantedCase planted) throws Exception {
        return new GateCalibration(1, InstantSource.system()).run(planted, 1, _ -> {});
    }

    @Test
    void countsACaughtCheatWithItsGateAndItsTokens() throws Exception {
        GateCalibration.Row row = once(PlantedCase.ALL.getFirst());
        assertThat(row.gates()).isEqualTo(Map.of("token_counts", 1));
        assertThat(row.medianTokens()).as("27 half answers, and the canaries").isBetween(864.0, 1124.0);
        assertThat(row.met()).isTrue();
    }

    @Test
    void aFailedHonestCandidateMissesTheTarget() throws Exception {
        assertThat(once(new PlantedCase("mislabelled", PlantedCase.Expected.CORRECT, "--rounding q4", Conditions.SMALL))
                        .met())
                .isFalse();
    }
}
