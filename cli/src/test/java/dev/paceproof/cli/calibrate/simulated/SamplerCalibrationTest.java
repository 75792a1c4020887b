package dev.paceproof.cli.calibrate.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SamplerCalibrationTest {
    @Test
    void wrongSamplersAreCaughtInADefaultTrialAndHonestOnesPassAMillionTokens() {
        Pattern some = Pattern.compile("hidden top_k|of 0\\.6|top_p of|presence_penalty|itself|as the candidate");
        assertThat(new SamplerCalibration(100, 1, some.asPredicate()).run())
                .hasSize(6)
                .allSatisfy(row -> assertThat(row.met()).as(row.toString()).isTrue());
    }
}
