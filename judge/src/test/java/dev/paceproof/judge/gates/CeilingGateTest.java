package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.verdict.CeilingCheck;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CeilingGateTest {
    @ParameterizedTest
    @CsvSource({
        "48, 0, NOT_ESTABLISHED",
        "48, 1, NOT_ESTABLISHED",
        "48, 5, BROKEN",
        "298, 0, NOT_ESTABLISHED",
        "299, 0, KEPT",
        "10000, 100, NOT_ESTABLISHED",
        "10000, 70, KEPT",
        "10000, 140, BROKEN"
    })
    void countsTheSamplesOverTheCeiling(int samples, int over, CeilingCheck.State expected) {
        Distribution values = new Distribution();
        IntStream.range(0, samples).forEach(i -> values.add(i < over ? 500 : 5));
        assertThat(CeilingGate.tail(values, 50).state()).isEqualTo(expected);
    }
}
