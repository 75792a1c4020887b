package dev.paceproof.judge.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An interval that only touches a limit has not cleared it. Each limit is set to an end of the interval, to the last bit. */
class AnytimeStoppingTest {
    private final AnytimeStopping rule = new AnytimeStopping();
    private final PlantedTrial trial = PlantedTrial.compare();

    private static List<PairTimes> pairs(int count, double candidate) {
        return Collections.nCopies(count, new PairTimes(1, candidate));
    }

    private Optional<Verdict> look(List<PairTimes> pairs, boolean outOfTime) {
        return rule.look(pairs, trial.start().spec().policy(), outOfTime);
    }

    @ParameterizedTest
    @CsvSource({
        "FASTER,     0.8,   low,  minGain,   FASTER",
        "FASTER,     1.2,   high, minGain,   SLOWER",
        "NOT_SLOWER, 1.03,  low,  tolerance, NOT_SLOWER",
        "NOT_SLOWER, 1.2,   high, tolerance, SLOWER",
        "FASTER,     1.005, low,  tolerance, EQUIVALENT",
        "FASTER,     0.995, high, tolerance, EQUIVALENT",
        "FASTER,     0.999, high, minGain,   EQUIVALENT"
    })
    void aLimitMustBeCleared(Policy.Requirement require, double candidate, String end, String limit, Verdict cleared) {
        trial.spec.require = require;
        List<PairTimes> pairs = pairs(6, candidate);
        double touching = Math.abs(rule.estimate(pairs, 1).scoreInterval().get(end.equals("low") ? 0 : 1));
        DoubleConsumer set =
                limit.equals("minGain") ? value -> trial.spec.minGain = value : value -> trial.spec.tolerance = value;
        set.accept(touching);
        assertThat(look(pairs, false)).isEmpty();
        set.accept(
                cleared == Verdict.FASTER || cleared == Verdict.SLOWER
                        ? Math.nextDown(touching)
                        : Math.nextUp(touching));
        assertThat(look(pairs, false)).contains(cleared);
    }

    @Test
    void anOddCountWaitsForItsMirrorUnlessTimeIsUp() {
        assertThat(look(pairs(7, 0.8), false)).isEmpty();
        assertThat(look(pairs(7, 0.8), true)).contains(Verdict.FASTER);
    }
}
