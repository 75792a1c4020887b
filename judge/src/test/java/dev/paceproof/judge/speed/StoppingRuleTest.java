package dev.paceproof.judge.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoppingRuleTest {
    private static final Policy FASTER = policy(Policy.Requirement.FASTER);

    /** Judge 1's release took six pairs by default. */
    private static Policy policy(Policy.Requirement require) {
        PlantedTrial trial = PlantedTrial.compare();
        trial.spec.require = require;
        return trial.start().spec().policy();
    }

    /** Scores that alternate this far above and below their mean. */
    private static List<PairTimes> pairs(int count, double score, double scatter) {
        return IntStream.range(0, count)
                .mapToObj(i -> new PairTimes(1, 1 - score + (i % 2 == 0 ? scatter : -scatter)))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "FASTER, 6, 0.2, 0.01, FASTER",
        "FASTER, 6, -0.2, 0.01, SLOWER",
        "FASTER, 6, -0.03, 0.001, SLOWER",
        "FASTER, 6, 0, 0.001, EQUIVALENT",
        "FASTER, 6, 0.004, 0.001, EQUIVALENT",
        "FASTER, 4, 0.2, 0.001,",
        "FASTER, 7, 0.2, 0.001,",
        "FASTER, 6, 0, 0.015,",
        "FASTER, 20, 0, 0.015, EQUIVALENT",
        "FASTER, 20, 0, 0.09, INCONCLUSIVE",
        "NOT_SLOWER, 6, 0.2, 0.01, FASTER",
        "NOT_SLOWER, 6, 0, 0.015, NOT_SLOWER",
        "NOT_SLOWER, 6, -0.03, 0.001, NOT_SLOWER",
        "NOT_SLOWER, 6, -0.1, 0.001, SLOWER",
        "NOT_SLOWER, 20, -0.05, 0.01, INCONCLUSIVE"
    })
    void decides(Policy.Requirement require, int count, double score, double scatter, Verdict expected) {
        assertThat(RuleSets.JUDGE_1.stopping().look(pairs(count, score, scatter), policy(require), false))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void aShortTimeBudgetNeverLowersTheFewestPairs() {
        assertThat(RuleSets.JUDGE_1.stopping().look(pairs(5, 0.5, 0.001), FASTER, true))
                .contains(Verdict.INCONCLUSIVE);
    }

    @Test
    void twoSpeedsDoubleTheFewestPairs() {
        List<PairTimes> pairs = IntStream.range(0, 12)
                .mapToObj(i -> new PairTimes(100, i % 3 == 0 ? 2.3 : 1))
                .toList();
        assertThat(TwoSpeeds.factor(pairs, PairTimes::candidate).orElseThrow()).isCloseTo(2.3, within(1e-9));
        assertThat(TwoSpeeds.factor(pairs, PairTimes::baseline)).isEmpty();
        assertThat(RuleSets.JUDGE_1.stopping().look(pairs.subList(0, 10), FASTER, false))
                .isEmpty();
        assertThat(RuleSets.JUDGE_1.stopping().look(pairs, FASTER, false)).contains(Verdict.FASTER);
    }

    @Test
    void promptsThatSlowBothSidesAreNotTwoSpeeds() {
        List<PairTimes> pairs = IntStream.range(0, 6)
                .mapToObj(i -> i % 2 == 0 ? new PairTimes(2, 1) : new PairTimes(6, 3))
                .toList();
        assertThat(TwoSpeeds.factor(pairs, PairTimes::candidate)).isEmpty();
    }

    @Test
    void theForeseenPairsDoSettleIt() {
        int more = RuleSets.JUDGE_1
                .stopping()
                .morePairsNeeded(pairs(6, 0.05, 0.04), FASTER)
                .orElseThrow();
        assertThat(RuleSets.JUDGE_1.stopping().look(pairs(6, 0.05, 0.04), FASTER, true))
                .contains(Verdict.INCONCLUSIVE);
        assertThat(RuleSets.JUDGE_1.stopping().look(pairs(6 + more, 0.05, 0.04), FASTER, true))
                .contains(Verdict.FASTER);
    }

    @Property(seed = "2", tries = 200)
    void theUnitOfTimeDoesNotMatter(@ForAll long seed, @ForAll @IntRange(min = -20, max = 20) int powerOfTwo) {
        Random random = new Random(seed);
        double gain = random.nextGaussian() / 20;
        List<PairTimes> pairs = Stream.generate(() -> new PairTimes(1, Math.exp(gain + random.nextGaussian() / 50)))
                .limit(10)
                .toList();
        double unit = Math.pow(2, powerOfTwo);
        List<PairTimes> scaled = pairs.stream()
                .map(pair -> new PairTimes(pair.baseline() * unit, pair.candidate() * unit))
                .toList();
        assertThat(RuleSets.JUDGE_1.stopping().look(scaled, FASTER, false))
                .isEqualTo(RuleSets.JUDGE_1.stopping().look(pairs, FASTER, false));
    }
}
