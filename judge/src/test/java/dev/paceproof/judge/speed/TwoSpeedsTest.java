package dev.paceproof.judge.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TwoSpeedsTest {
    @ParameterizedTest
    @CsvSource({
        "the gap is a quarter,           1 1 1 1.25,      1 1 1 1,    1.25",
        "the gap is less,                1 1 1 1.249,     1 1 1 1,",
        "the gap is twice a group,       0.5 1 4 4,       1 1 1 1,    5.656854",
        "a group is wider,               0.499 1 4 4,     1 1 1 1,",
        "the other side has half of it,  1 1 1 4,         1 1 1 2,    4",
        "the other side has more,        1 1 1 4,         1 1 1 2.01,",
        "one launch is fast,             10 30 30 30,     9 9 9 9,    3",
        "one launch is slow,             10 10 10 30,     9 9 9 9,    3",
        "the slow launches scatter,      10 10 28.8 31.25,     9 9 9 9,    3",
        "times are below a second,       0.1 0.1 0.3 0.3, 1 1 1 1,    3",
        "there are too few pairs,        1 1 4,           1 1 1,"
    })
    void findsTwoGroupsThatAreClearlyApart(String where, String baseline, String candidate, Double factor) {
        String[] own = baseline.split(" ", -1);
        String[] other = candidate.split(" ", -1);
        List<PairTimes> pairs = IntStream.range(0, own.length)
                .mapToObj(i -> new PairTimes(Double.parseDouble(own[i]), Double.parseDouble(other[i])))
                .toList();
        OptionalDouble found = TwoSpeeds.factor(pairs, PairTimes::baseline);
        if (factor == null) {
            assertThat(found).as(where).isEmpty();
        } else {
            assertThat(found).as(where).hasValueCloseTo(factor, within(1e-6));
        }
    }
}
