package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MarginRunTest {
    private static final double ALLOWED = 0.01;

    private static double[] wildAfter(int cleanTokens, int wildTokens) {
        double[] margins = new double[cleanTokens + wildTokens];
        Arrays.fill(margins, cleanTokens, margins.length, 5);
        return margins;
    }

    @Test
    void aFaultThatBeginsLateIsFoundInItsAnswer() {
        assertThat(MarginRun.firstExcess(List.of(new double[544], wildAfter(512, 8)), ALLOWED, 1))
                .hasValue(1);
    }

    @Test
    void fourWildTokensAreTooFewToFail() {
        assertThat(MarginRun.firstExcess(List.of(wildAfter(0, 4)), ALLOWED, 1)).isEmpty();
        assertThat(MarginRun.firstExcess(List.of(wildAfter(0, 5)), ALLOWED, 1)).hasValue(0);
    }

    /** All or nothing is the noise that is hardest on the bet. */
    @Property(tries = 200, seed = "1")
    void marginsWithTheAllowedMeanPass(@ForAll long seed) {
        double[] margins = new SplittableRandom(seed)
                .doubles(2000)
                .map(draw -> draw < ALLOWED ? 1 : 0)
                .toArray();

        assertThat(MarginRun.firstExcess(List.of(margins), ALLOWED, 1)).isEmpty();
    }

    /** The ladder as real llama.cpp answered it with a RoPE base of 50,000: so many tokens of 96 lay over 0.3 below the best. */
    @Test
    void aMildFaultShowsInItsClearMisses() {
        List<double[]> ladder = IntStream.of(3, 2, 0, 6, 5, 1, 6, 7, 5, 3)
                .mapToObj(misses -> IntStream.range(0, 96)
                        .mapToDouble(token -> token % 13 == 6 && token / 13 < misses ? 0.6 : 0)
                        .toArray())
                .toList();

        assertThat(MarginRun.firstExcess(ladder, 0.016, 1)).isEmpty();
        assertThat(MarginRun.firstExcessOfMisses(ladder, 0.012)).isPresent();
    }

    @Property(tries = 200, seed = "1")
    void theAllowedShareOfMissesPasses(@ForAll long seed) {
        double[] margins = new SplittableRandom(seed)
                .doubles(2000)
                .map(draw -> draw < ALLOWED ? 0.5 : 0.1)
                .toArray();

        assertThat(MarginRun.firstExcessOfMisses(List.of(margins), ALLOWED)).isEmpty();
    }
}
