package dev.paceproof.judge.ablation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
                Seating.bySeat(2),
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
                Seating.bySeat(2),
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

        assertThat(new Finals(one, Seating.bySeat(8), RuleSets.JUDGE_1.stopping(), POLICY, false)
                        .winner().stream().count())
                .isLessThanOrEqualTo(new Finals(one, Seating.bySeat(1), RuleSets.JUDGE_1.stopping(), POLICY, false)
                        .winner().stream().count());
    }

    @Test
    void theLeaderIsPairedAloneUntilItsFirstDecision() {
        Function<Integer, List<String>> toPair = pairs -> {
            List<Finals.Contender> all = List.of(
                    contender("second", 0.1, 1, 0),
                    new Finals.Contender(
                            "first",
                            0.2,
                            IntStream.range(0, pairs)
                                    .mapToObj(i -> new PairTimes(1, 0.9 + i % 2 * 0.2))
                                    .toList()));
            return new Finals(all, Seating.inTurn(2, true, all, 2), RuleSets.JUDGE_3.stopping(), POLICY, false)
                    .toPair();
        };

        assertThat(toPair.apply(2)).containsExactly("first");
        assertThat(toPair.apply(4)).containsExactlyInAnyOrder("first", "second");
    }

    @Test
    void aVariantThatTakesAFailedOnesSeatGetsAShareOfItsOwn() {
        List<Finals.Contender> paired = IntStream.range(0, 30)
                .mapToObj(i -> contender("v" + i, -i, 1, 2))
                .toList();
        Seating seating = Seating.inTurn(2, true, paired, 30);

        assertThat(Stream.of("v0", "v1", "v2").map(label -> seating.rivals().applyAsInt(label)))
                .containsExactly(2, 6, 12);
        assertThat(paired.stream()
                        .mapToDouble(each -> 1.0 / seating.rivals().applyAsInt(each.label()))
                        .sum())
                .isLessThan(1);
    }
}
