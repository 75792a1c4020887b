package dev.paceproof.judge.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.requests.Chunks;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.requests.RequestRecord;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MeasuresTest {
    /** Due at 1 ms, with a slot at 5 ms, sent at 7 ms and ended at 507 ms. */
    private static RequestRecord request(String error, Chunks chunks) {
        return new RequestRecord(
                0,
                "t",
                Prompt.of("p"),
                20,
                1000,
                5000,
                7000,
                507_000,
                error,
                "stop",
                "",
                "",
                "",
                9,
                Arrays.stream(chunks.tokens()).sum(),
                null,
                RequestRecord.CountSource.USAGE,
                null,
                chunks,
                null);
    }

    private static final Chunks MIXED = new Chunks(
            new long[] {100_000, 160_000, 160_000, 200_000, 260_000},
            new int[] {2, 3, 2, 0, 5},
            new int[] {4, 4, 4, 4, 4},
            "rrrcc");

    @Test
    void eachMetricFollowsItsDefinition() {
        Measures measures = Measures.of(Stream.of(request(null, MIXED)));
        Map.of(
                        Metric.TTFT_MS, 100.0,
                        Metric.FIRST_ANSWER_MS, 200.0,
                        Metric.TPOT_MS, 16.0,
                        Metric.ITL_MS, 16.0,
                        Metric.CHUNK_GAP_MS, 160.0 / 3,
                        Metric.E2E_MS, 500.0,
                        Metric.E2E_FROM_SCHEDULE_MS, 506.0,
                        Metric.SEND_LAG_MS, 2.0)
                .forEach((metric, mean) -> assertThat(
                                measures.get(metric).summary().mean())
                        .as(metric.key())
                        .isCloseTo(mean, within(1e-9)));
        assertThat(measures.get(Metric.ITL_MS).count()).isEqualTo(10);
        assertThat(measures.get(Metric.ITL_MS).countAbove(0)).isEqualTo(8);
        assertThat(measures.outputTokens()).isEqualTo(12);
        assertThat(measures.inputTokens()).isEqualTo(9);
        assertThat(measures.cachedTokens()).isNull();
    }

    @Test
    void aFailedRequestIsOnlyCounted() {
        Measures measures = Measures.of(Stream.of(request("reset", MIXED)));
        assertThat(List.of(measures.failed(), measures.completed(), measures.outputTokens()))
                .containsExactly(1L, 0L, 0L);
        assertThat(measures.summaries().values()).containsOnlyNulls();
    }

    @Test
    void oneChunkHasNoTimePerToken() {
        Measures measures =
                Measures.of(Stream.of(request(null, new Chunks(new long[] {9}, new int[] {20}, new int[] {50}, "c"))));
        assertThat(measures.summaries())
                .containsEntry("tpot_ms", null)
                .containsEntry("itl_ms", null)
                .containsEntry("chunk_gap_ms", null);
    }
}
