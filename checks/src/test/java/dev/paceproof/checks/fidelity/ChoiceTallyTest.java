package dev.paceproof.checks.fidelity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.dialects.spi.Ranking;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.trial.ChoiceStatistics;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ChoiceTallyTest {
    /** Tokens 0, 1 and 2, at every position. */
    private static final double[] CHANCES = {0.5, 0.3, 0.2};

    private static RankedAnswer answer(
            double temperature, Map<String, Number> fields, Set<Integer> suppressed, int... ids) {
        SortedMap<String, JsonNode> body = new TreeMap<>();
        fields.forEach((field, value) -> body.put(field, Json.MAPPER.valueToTree(value)));
        List<Ranking.Entry> top = IntStream.range(0, CHANCES.length)
                .mapToObj(id -> new Ranking.Entry(id, Math.log(CHANCES[id])))
                .toList();
        return new RankedAnswer(
                new RequestOptions(
                        RequestOptions.Api.CHAT, null, true, temperature, null, null, true, new TreeMap<>(), body),
                new int[] {9},
                ids,
                IntStream.range(0, ids.length)
                        .mapToObj(offset -> new RankedAnswer.Position(
                                offset, ids[offset], new Ranking(top, Math.log(CHANCES[ids[offset]])), false))
                        .toList(),
                suppressed);
    }

    @Property(tries = 50, seed = "1")
    void everyExcessAveragesZeroUnderTheTemperatureAskedFor(
            @ForAll @DoubleRange(min = 0.1, max = 2) double temperature) {
        double[] weights = Arrays.stream(CHANCES)
                .map(chance -> Math.pow(chance, 1 / temperature))
                .toArray();
        for (Function<ChoiceStatistics, ChoiceStatistics.Excess> measure :
                List.<Function<ChoiceStatistics, ChoiceStatistics.Excess>>of(
                        ChoiceStatistics::surprise, ChoiceStatistics::best, ChoiceStatistics::tail)) {
            double mean = IntStream.range(0, weights.length)
                            .mapToDouble(id -> weights[id]
                                    * measure.apply(ChoiceTally.of(answer(temperature, Map.of(), Set.of(), id)))
                                            .sum())
                            .sum()
                    / Arrays.stream(weights).sum();
            assertThat(mean).isCloseTo(0, within(1e-3));
        }
    }

    @Test
    void aSuppressedTokenIsLeftOut() {
        assertThat(ChoiceTally.of(answer(1, Map.of(), Set.of(0), 1)).best().sum())
                .isEqualTo(0.4);
    }

    @ParameterizedTest
    @CsvSource({"top_k, 2", "top_p, 0.7", "min_p, 0.5"})
    void eachFilterRemovesTheLastToken(String field, double value) {
        ChoiceStatistics kept = ChoiceTally.of(answer(1, Map.of(field, value), Set.of(), 0));
        assertThat(kept.best().sum()).isEqualTo(1 - 0.625);
        assertThat(kept.filtered().sum()).isEqualTo(-0.2);
        assertThat(ChoiceTally.of(answer(1, Map.of(field, value), Set.of(), 2))
                        .filtered()
                        .sum())
                .isEqualTo(0.8);
    }

    @Test
    void aGreedyAnswerIsTalliedOnlyUnderPenalties() {
        assertThat(ChoiceTally.of(answer(0, Map.of("presence_penalty", 0), Set.of(), 0, 0)))
                .isNull();
        Map<String, Number> penalty = Map.of("repetition_penalty", 1.1);
        assertThat(ChoiceTally.of(answer(0, penalty, Set.of(), 0, 1, 2))
                        .repeated()
                        .sum())
                .isEqualTo(-2);
        assertThat(ChoiceTally.of(answer(0, penalty, Set.of(), 0, 0, 0))
                        .repeated()
                        .sum())
                .isZero();
    }

    private static double[] margins(Map<String, Number> fields, int... ids) {
        return PenalizedMargins.of(
                answer(0, fields, Set.of(), ids),
                Arrays.stream(ids)
                        .mapToDouble(id -> Math.log(CHANCES[0] / CHANCES[id]))
                        .toArray());
    }

    @Test
    void aMarginShowsAnIgnoredPenaltyAndNotAnAppliedOne() {
        Map<String, Number> penalty = Map.of("presence_penalty", 1.5);
        assertThat(margins(penalty, 0, 1, 2, 0)).containsOnly(0);
        assertThat(margins(penalty, 0, 0, 0))
                .as("the last token may not count yet")
                .containsExactly(new double[] {0, 0, 1.5 - Math.log(0.5 / 0.3)}, within(1e-9));
        assertThat(margins(penalty, 2)[0]).as("a wrong token is still wrong").isCloseTo(Math.log(2.5), within(1e-9));
    }

    @Test
    void aRepetitionPenaltyOfUnknownSizeGivesNoMarginEitherWay() {
        Map<String, Number> penalty = Map.of("repeat_penalty", 1.1);
        assertThat(margins(penalty, 0, 1, 2, 0)).containsOnly(0);
        assertThat(margins(penalty, 0, 0, 0)).containsOnly(0);
    }
}
