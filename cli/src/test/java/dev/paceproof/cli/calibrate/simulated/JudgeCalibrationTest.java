package dev.paceproof.cli.calibrate.simulated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JudgeCalibrationTest {
    @Test
    void theJudgeMeetsEveryTargetAndHasItsKnownMiss() {
        List<JudgeCalibration.Row> rows = new JudgeCalibration(10_000, 1).run();
        assertThat(rows.subList(0, rows.size() - 1))
                .hasSize(8)
                .allSatisfy(row -> assertThat(row.met()).as(row.toString()).isTrue());
        assertThat(rows)
                .filteredOn(row -> row.counted().equals("false faster"))
                .hasSize(6)
                .allMatch(row -> row.share() < 0.01, "as the README says");
        assertThat(rows.getLast().share())
                .as("six pairs often see no slow launch")
                .isCloseTo(Math.pow(0.9, 6), within(0.03));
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
