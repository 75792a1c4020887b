package dev.paceproof.judge.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.judge.result.bench.ServerView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ServerCountersTest {
    private static ServerView view(String engine, String counters) {
        Map<String, Double> moved = new HashMap<>();
        counters.lines()
                .map(line -> line.split(" ", 2))
                .forEach(pair -> moved.put(engine + ":" + pair[0], Double.valueOf(pair[1])));
        return ServerCounters.view(moved, 4, null, 1);
    }

    @Test
    void vllm() {
        ServerView view = view("vllm", """
                generation_tokens_total 400
                prompt_tokens_total 1000
                prefix_cache_hits_total 250
                request_queue_time_seconds_sum 0.5
                request_queue_time_seconds_count 4
                request_decode_time_seconds_sum 8
                request_decode_time_seconds_count 4
                request_prefill_time_seconds_sum 0
                request_prefill_time_seconds_count 0
                iteration_tokens_total_sum 1150
                iteration_tokens_total_count 100
                spec_decode_num_drafts_total 100
                spec_decode_num_draft_tokens_total 400
                spec_decode_num_accepted_tokens_total 300""");
        assertThat(view)
                .isEqualTo(new ServerView(
                        null, null, 125.0, null, 2000.0, null, null, 20.0, null, 11.5, 1000.0, 400.0, 250.0, 0.25, null,
                        0.75, 4.0));
    }

    @Test
    void sglang() {
        ServerView view = view("sglang", """
                generation_tokens_total 400
                spec_verify_calls_total 160
                queue_time_seconds_sum 1
                queue_time_seconds_count 4
                time_to_first_token_seconds_sum 3
                time_to_first_token_seconds_count 4
                e2e_request_latency_seconds_sum 11
                e2e_request_latency_seconds_count 4""");
        assertThat(view)
                .isEqualTo(new ServerView(
                        750.0, 2750.0, 250.0, 500.0, 2000.0, 2500.0, null, 20.0, null, null, null, 400.0, null, null,
                        null, null, 2.5));
    }

    @Test
    void llamaCpp() {
        ServerView view = view("llamacpp", """
                tokens_predicted_total 400
                tokens_predicted_seconds_total 8
                prompt_tokens_total 600
                prompt_tokens_cached_total 200
                prompt_seconds_total 2
                n_decode_total 200""");
        assertThat(view)
                .isEqualTo(new ServerView(
                        null, null, null, 500.0, 2000.0, 2500.0, null, 20.0, null, 5.0, 800.0, 400.0, 200.0, 0.25, null,
                        null, null));
    }

    @Test
    void aNewerEngineIsReadByItsRecordedNames() {
        Traits traits = new Traits(
                "New",
                false,
                Traits.FixedLength.YES,
                0,
                List.of(),
                new TreeMap<>(Map.of(ServerCounter.OUTPUT_TOKENS, "new_tokens")));
        Capabilities engine = new Capabilities("new", null, "m", null, false, false, false, false, traits);

        assertThat(ServerCounters.view(Map.of("new_tokens", 7.0), 4, engine, 1).outputTokens())
                .isEqualTo(7);
        assertThat(ServerCounters.view(Map.of("new_tokens", 7.0), 4, null, 1)).isNull();
        assertThat(ServerCounters.view(Map.of("vllm:generation_tokens_total", 9.0), 4, engine, 1)
                        .outputTokens())
                .isEqualTo(9);
    }

    @Test
    void anUnknownEngineHasNoView() {
        assertThat(view("other", "generation_tokens_total 400")).isNull();
    }

    @Test
    void timePerTokenLeavesOutEachAnswersFirstAsTheClientsDoes() {
        Map<String, Double> moved = Map.of(
                "sglang:generation_tokens_total",
                80.0,
                "sglang:time_to_first_token_seconds_sum",
                0.4,
                "sglang:time_to_first_token_seconds_count",
                4.0,
                "sglang:e2e_request_latency_seconds_sum",
                1.92,
                "sglang:e2e_request_latency_seconds_count",
                4.0);
        assertThat(ServerCounters.view(moved, 4, null, 2).decodeMsPerToken()).isCloseTo(20, within(1e-9));
        assertThat(ServerCounters.view(moved, 4, null, 1).decodeMsPerToken())
                .as("in old evidence")
                .isCloseTo(19, within(1e-9));
    }
}
