package dev.paceproof.judge.ablation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FinalsTest {
    private static final Policy POLICY = Policy.defaults(Policy.Requirement.FASTER);

    private static Finals.Contender contender(String label, double screened, double time, int pairs) {
        return new Finals.Contender(
                label,
                screened,
                IntStream.range(0, pairs)
                        .mapToObj(i -> new PairTimes(1, time + i % 2 * 0.002))
                        .toList());
    }

    @Test
    void onlyTheBestOfTheScreenGetPairs() {
        Finals finals = new Finals(
                List.of(contender("c", 0.1, 1, 0), contender("a", 0.9, 1, 0), contender("b", 0.2, 1, 0)),
                2,
                RuleSets.JUDGE_1.stopping(),
                POLICY,
                false);

        assertThat(finals.toPair()).containsExactly("a", "b");
        assertThat(finals.winner()).as("however good its screen").isEmpty();
    }

    @Test
    void pairsOverturnALuckyScreen() {
        Finals finals = new Finals(
                List.of(contender("lucky", 0.5, 1, 6), contender("real", 0.1, 0.9, 6)),
                2,
                RuleSets.JUDGE_1.stopping(),
                POLICY,
                false);

        assertThat(finals.toPair()).isEmpty();
        assertThat(finals.winner()).contains("real");
    }

    @Property(seed = "1", tries = 300)
    void moreSeatsNeverMakeAWinEasier(@ForAll long seed) {
        Random random = new Random(seed);
        List<Finals.Contender> one = List.of(new Finals.Contender(
                "a",
                0,
                IntStream.range(0, 6)
                        .mapToObj(_ -> new PairTimes(1, 0.94 + 0.02 * random.nextGaussian()))
                        .toList()));

        assertThat(new Finals(one, 8, RuleSets.JUDGE_1.stopping(), POLICY, false)
                        .winner().stream().count())
                .isLessThanOrEqualTo(new Finals(one, 1, RuleSets.JUDGE_1.stopping(), POLICY, false)
                        .winner().stream().count());
    }
}
