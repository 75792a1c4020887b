package dev.paceproof.judge.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.judge.stats.ChangePoints;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SearchRulesTest {
    @Property(seed = "1", tries = 150)
    void aStepIsFoundThoughOneLookIsWrong(
            @ForAll @IntRange(min = 3, max = 200) int versions,
            @ForAll @IntRange(min = 0, max = 1000) int place,
            @ForAll @IntRange(min = 0, max = 4) int wrongLook) {
        int firstBad = 1 + place % (versions - 1);
        List<StepLocator.Look> looks = new ArrayList<>();
        List<StepLocator.Gap> refuted = new ArrayList<>();
        while (true) {
            assertThat(looks.size() + refuted.size()).isLessThan(80);
            StepLocator.Move move = new StepLocator(
                            versions, Set.of(), looks, refuted, StepLocator.Likelihood.ofTimes(0.15))
                    .next(StepLocator.mostLooks(versions) * (1 + refuted.size()));
            if (move instanceof StepLocator.LookAt(int version)) {
                looks.add(new StepLocator.Look(version, (version >= firstBad) != (looks.size() == wrongLook) ? 1 : 0));
            } else if (((StepLocator.Confirm) move).gap().firstBad() == firstBad) {
                return;
            } else {
                refuted.add(((StepLocator.Confirm) move).gap());
            }
        }
    }

    @Property(seed = "1", tries = 200)
    void aChangePointIsWhereTheLevelMovesAndNotAtAnOutlier(
            @ForAll @IntRange(min = 6, max = 30) int before,
            @ForAll @IntRange(min = 6, max = 30) int after,
            @ForAll long seed) {
        Random random = new Random(seed);
        List<Double> values = IntStream.range(0, before + after)
                .mapToObj(i -> (i == 2 ? 3 : i < before ? 1 : 1.3) * (1 + random.nextDouble(-0.01, 0.01)))
                .toList();
        assertThat(ChangePoints.of(values)).containsExactly(before);
        assertThat(ChangePoints.of(values.subList(0, before))).isEmpty();
    }

    @Test
    void aGainOnAHostThatHasSlowedIsNotGivenUp() {
        List<Double> remembered = List.of(100.0, 101.0, 99.0);
        TryRule first = new TryRule(remembered, List.of(), List.of(115.0), false, 0.01);
        assertThat(first.looksMuchWorse()).isTrue();
        assertThat(new TryRule(remembered, List.of(), List.of(115.0), true, 0.01).next())
                .isEqualTo(TryRule.Move.SCREEN_BEST);
        TryRule checked = new TryRule(remembered, List.of(130.0), List.of(115.0), true, 0.01);
        assertThat(checked.drift().orElseThrow()).isGreaterThan(1.25);
        assertThat(checked.next()).isEqualTo(TryRule.Move.PROVE);
        assertThat(new TryRule(remembered, List.of(100.0), List.of(115.0), true, 0.01).next())
                .isEqualTo(TryRule.Move.GIVE_UP);
    }
}
