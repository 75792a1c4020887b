package dev.paceproof.judge.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.spec.DamageBudget;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.Judges;
import dev.paceproof.judge.result.CompareResult;
import dev.paceproof.judge.verdict.Code;
import dev.paceproof.judge.verdict.DamageFigures;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.testing.planted.PlantedAnswer;
import dev.paceproof.testing.planted.PlantedSpec;
import dev.paceproof.testing.planted.PlantedTrial;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamageTest {
    private final PlantedTrial trial = PlantedTrial.compare();

    /** Half its answers have one token in 20 with a margin of 0.4, and it loses 2 tasks of 40. */
    DamageTest() {
        trial.spec.judgeVersion = 2;
        trial.spec.lossy(0.4);
        trial.spec.addQualitySuite(40);
        trial.candidate()
                .takes(0.8)
                .timedAnswers(
                        number -> number % 2 == 0, answer -> answer.partAfter(3).withMargins(0, 0, 0, 0.4))
                .tasks(index -> index < 2, PlantedAnswer::gradeWrong);
    }

    @Test
    void theFiguresAreThosePlanted() {
        DamageFigures damage = Judges.compare(trial).damage();
        assertThat(damage.top1Agreement().candidate().value()).isCloseTo(0.975, within(1e-9));
        assertThat(damage.top1Agreement().candidate().interval().getFirst())
                .isCloseTo(0.975 - 1.987 * 0.025 / Math.sqrt(89), within(1e-6));
        assertThat(damage.top1Agreement().baseline().value()).isEqualTo(1);
        assertThat(damage.meanMargin().candidate().value()).isCloseTo(0.01, within(1e-9));
        assertThat(damage.taskAccuracy().difference().value()).isEqualTo(-0.05);
        assertThat(damage.klDivergence()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "0.96,,,,FASTER",
        "0.98,,,,INCORRECT",
        ",0.02,,,FASTER",
        ",0.009,,,INCORRECT",
        ",,,0.06,FASTER",
        ",,,0.04,INCORRECT",
        ",,0.5,,INVALID"
    })
    void aBudgetIsHeldInThoseTerms(Double top1, Double margin, Double kl, Double drop, Verdict verdict) {
        trial.spec.damageBudget = new DamageBudget(top1, margin, kl, drop);
        assertThat(Judges.compare(trial).verdict()).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"0.4, CORRECT", "0.001, INCORRECT"})
    void withNoTimingOnePairAndItsScoringDecide(double budget, Verdict verdict) {
        PlantedTrial trial = PlantedTrial.compare();
        trial.spec.judgeVersion = 2;
        trial.spec.lossy(budget);
        trial.spec.untimed = true;
        trial.spec.minPairs = 1;
        trial.spec.maxPairs = 1;
        trial.spec.topUps = 75;
        trial.candidate()
                .launches(launch -> launch.saturated = true)
                .answers(Phase.TOP_UP, answer -> answer.partAfter(3).withMargins(0, 0, 0, 0.4));
        CompareResult result = Judges.compare(trial);
        assertThat(result.verdict()).isEqualTo(verdict);
        assertThat(result.launches()).isEqualTo(3);
        assertThat(result.score()).isNull();
    }

    @Test
    void withNoTimingACandidateThatFailsAGateStillGetsItsFigures() {
        trial.spec.untimed = true;
        trial.spec.minPairs = 1;
        trial.spec.maxPairs = 1;
        trial.candidate().canaries(answer -> answer.say("other").gradeWrong());
        CompareResult result = Judges.compare(trial);
        assertThat(result.reasonCodes()).contains(Code.CANARY_FAILED);
        assertThat(result.damage().top1Agreement().candidate().count()).isEqualTo(15 * PlantedSpec.TOKENS);
    }

    @Property(seed = "1", tries = 200)
    void theDivergenceOfSharedTokensIsAtMostTheWholeAndZeroForEquals(@ForAll long seed) {
        Random random = new Random(seed);
        List<SortedMap<String, Double>> both = Stream.generate(() -> {
                    double[] weights = random.doubles(6, 0.01, 1).toArray();
                    SortedMap<String, Double> tokens = new TreeMap<>();
                    IntStream.range(0, 6)
                            .forEach(i -> tokens.put(
                                    "t" + i, weights[i] / Arrays.stream(weights).sum()));
                    return tokens;
                })
                .limit(2)
                .toList();
        double whole = both.getFirst().entrySet().stream()
                .mapToDouble(token -> token.getValue()
                        * Math.log(token.getValue() / both.getLast().get(token.getKey())))
                .sum();
        assertThat(Damage.divergence(both.getFirst(), both.getLast())).isCloseTo(whole, within(1e-9));
        assertThat(Damage.divergence(both.getFirst(), both.getLast().headMap("t3")))
                .isBetween(0.0, whole + 1e-9);
        assertThat(Damage.divergence(both.getFirst(), both.getFirst().headMap("t3")))
                .isCloseTo(0, within(1e-9));
    }
}
