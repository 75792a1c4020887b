package dev.paceproof.load.scrape;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class CountersTest {
    private static Map<String, Double> totals(String page) {
        return Counters.parse(page).since(Counters.parse(""));
    }

    @Test
    void keepsWhatOnlyRisesSummedOverLabels() {
        assertThat(totals("""
                # HELP vllm:prompt_tokens_total Number of tokens 5
                # TYPE vllm:prompt_tokens_total counter
                vllm:prompt_tokens_total{engine="0",model="a } \\" 7"} 1.5e3\r
                vllm:prompt_tokens_total{engine="1",} 500 1700000000000
                # TYPE vllm:prompt_tokens_created gauge
                vllm:prompt_tokens_created 1.7e9
                # TYPE queue_seconds histogram
                queue_seconds_bucket{le="+Inf"} 4
                queue_seconds_sum .25 # {trace="x"} 9
                queue_seconds_count 4
                # TYPE waiting_count gauge
                waiting_count 3
                # TYPE steps counter
                steps 2
                broken_total{a="b 1
                nan_total NaN
                glued_total5
                <html>
                """))
                .isEqualTo(Map.of(
                        "vllm:prompt_tokens_total",
                        2000.0,
                        "queue_seconds_sum",
                        0.25,
                        "queue_seconds_count",
                        4.0,
                        "steps",
                        2.0));
    }

    @Test
    void aSeriesThatFellIsLeftOutAndANewOneStartsAtZero() {
        assertThat(Counters.parse("a_total 7\nb_total 1\nc_total 2\nd_total 1e999")
                        .since(Counters.parse("a_total 3\nb_total 9")))
                .isEqualTo(Map.of("a_total", 4.0, "c_total", 2.0));
    }

    @Test
    void aHugePageIsBounded() {
        String page =
                IntStream.range(0, 3000).mapToObj(i -> "s" + i + "_total 1\n").collect(joining());
        assertThat(totals(page)).hasSize(Counters.MAX_SERIES);
        assertThat(totals("a_total{" + "a=\"\\\"\",".repeat(2000) + "} 1")).containsKey("a_total");
    }

    @Property(tries = 500, seed = "7")
    void noiseGivesOnlyFiniteValues(
            @ForAll
                    @net.jqwik.api.constraints.Chars({'{', '}', '"', '\\', ' ', '1', 'e', '.', '-', '\n', '#'})
                    @StringLength(max = 12)
                    String noise) {
        assertThat(totals("b_total 1\na_total" + noise).values())
                .isNotEmpty()
                .allMatch(value -> value >= 0 && Double.isFinite(value));
    }
}
