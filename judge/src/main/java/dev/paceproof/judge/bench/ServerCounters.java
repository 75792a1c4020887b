package dev.paceproof.judge.bench;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the counters of vLLM, SGLang and llama.cpp. A missing one is NaN, so that whatever needs it is missing too. */
final class ServerCounters {
    private final Map<String, Double> counters;
    private final String prefix;

    private ServerCounters(Map<String, Double> counters, String prefix) {
        this.counters = counters;
        this.prefix = prefix;
    }

    /**
     * Null when the counters are of no engine that is known.
     *
     * @param requests how many the client saw complete, since llama.cpp does not count them
     */
    static @Nullable ServerView view(Map<String, Double> counters, long requests) {
        if (counters.containsKey("vllm:generation_tokens_total")) {
            return new ServerCounters(counters, "vllm:").vllm();
        }
        if (counters.containsKey("sglang:generation_tokens_total")) {
            return new ServerCounters(counters, "sglang:").sglang();
        }
        if (counters.containsKey("llamacpp:tokens_predicted_total")) {
            return new ServerCounters(counters, "llamacpp:").llamaCpp(requests);
        }
        return null;
    }

    private ServerView vllm() {
        double output = get("generation_tokens_total");
        return new ServerView(
                known(meanMs("time_to_first_token")),
                known(meanMs("e2e_request_latency")),
                known(meanMs("request_queue_time")),
                known(meanMs("request_prefill_time")),
                known(meanMs("request_decode_time")),
                known(meanMs("request_inference_time")),
                known(meanMs("request_time_per_output_token")),
                known(1000 * get("request_decode_time_seconds_sum") / output),
                known(meanMs("inter_token_latency")),
                known(get("iteration_tokens_total_sum") / get("iteration_tokens_total_count")),
                known(get("prompt_tokens_total")),
                known(output),
                known(get("prefix_cache_hits_total")),
                known(get("prefix_cache_hits_total") / get("prompt_tokens_total")),
                known(get("num_preemptions_total")),
                known(acceptance()),
                known(tokensPerDraft()));
    }

    /** SGLang times neither prefill nor decode, so they are the differences between the times that it has. */
    private ServerView sglang() {
        double ttftMs = meanMs("time_to_first_token");
        double e2eMs = meanMs("e2e_request_latency");
        double queueMs = meanMs("queue_time");
        double output = get("generation_tokens_total");
        return new ServerView(
                known(ttftMs),
                known(e2eMs),
                known(queueMs),
                known(ttftMs - queueMs),
                known(e2eMs - ttftMs),
                known(e2eMs - queueMs),
                null,
                known((e2eMs - ttftMs) * get("e2e_request_latency_seconds_count") / output),
                known(meanMs("inter_token_latency")),
                null,
                known(get("prompt_tokens_total")),
                known(output),
                known(get("cached_tokens_total")),
                known(get("cached_tokens_total") / get("prompt_tokens_total")),
                known(get("num_retracted_requests_total")),
                null,
                known(output / get("spec_verify_calls_total")));
    }

    private ServerView llamaCpp(long requests) {
        double prefillMs = 1000 * get("prompt_seconds_total");
        double decodeMs = 1000 * get("tokens_predicted_seconds_total");
        double computed = get("prompt_tokens_total");
        double cached = get("prompt_tokens_cached_total");
        double output = get("tokens_predicted_total");
        return new ServerView(
                null,
                null,
                null,
                known(prefillMs / requests),
                known(decodeMs / requests),
                known((prefillMs + decodeMs) / requests),
                null,
                known(decodeMs / output),
                null,
                known((computed + output) / get("n_decode_total")),
                known(Double.isNaN(cached) ? computed : computed + cached),
                known(output),
                known(cached),
                known(cached / (computed + cached)),
                null,
                known(acceptance()),
                known(tokensPerDraft()));
    }

    private double acceptance() {
        return get("spec_decode_num_accepted_tokens_total") / get("spec_decode_num_draft_tokens_total");
    }

    private double tokensPerDraft() {
        return 1 + get("spec_decode_num_accepted_tokens_total") / get("spec_decode_num_drafts_total");
    }

    private double meanMs(String histogram) {
        return 1000 * get(histogram + "_seconds_sum") / get(histogram + "_seconds_count");
    }

    private double get(String name) {
        return counters.getOrDefault(prefix + name, Double.NaN);
    }

    /** A counter runs backwards when the server restarts, and then says nothing. */
    private static @Nullable Double known(double value) {
        return Double.isFinite(value) && value >= 0 ? value : null;
    }
}
