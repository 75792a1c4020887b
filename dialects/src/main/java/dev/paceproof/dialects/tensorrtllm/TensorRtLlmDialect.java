package dev.paceproof.dialects.tensorrtllm;

import static java.util.Map.entry;

import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.LengthRefusal;
import dev.paceproof.dialects.spi.ServerRoutes;
import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.evidence.spec.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Written from the source of {@code trtllm-serve}, and never run against it.
 *
 * <p>It refuses a request with any field that it does not know, and its builds differ in what they know, so a request
 * has to find out whether it takes {@code cache_salt} and gives log-probabilities. It has no route to detokenize and no
 * field to score a prompt, so as a baseline it offers only its text.
 */
public final class TensorRtLlmDialect implements EngineDialect {
    /** It takes {@code ignore_eos}, but only a run can show that it never stops short, which would fail a candidate. */
    private static final Traits TRAITS = new Traits(
            "TensorRT-LLM",
            true,
            Traits.FixedLength.UNKNOWN,
            0,
            List.of("\\bTLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS=[0.]*[1-9][\\d.]*"),
            new TreeMap<>(Map.ofEntries(
                    entry(ServerCounter.OUTPUT_TOKENS, "trtllm_generation_tokens_total"),
                    entry(ServerCounter.PROMPT_TOKENS, "trtllm_prompt_tokens_total"),
                    entry(ServerCounter.CACHED_TOKENS, "trtllm_prompt_cached_tokens_total"),
                    entry(ServerCounter.TTFT_SECONDS_HISTOGRAM, "trtllm_time_to_first_token_seconds"),
                    entry(ServerCounter.E2E_SECONDS_HISTOGRAM, "trtllm_e2e_request_latency_seconds"),
                    entry(ServerCounter.QUEUE_SECONDS_HISTOGRAM, "trtllm_request_queue_time_seconds"),
                    entry(ServerCounter.PREFILL_SECONDS_HISTOGRAM, "trtllm_request_prefill_time_seconds"),
                    entry(ServerCounter.DECODE_SECONDS_HISTOGRAM, "trtllm_request_decode_time_seconds"),
                    entry(ServerCounter.INFERENCE_SECONDS_HISTOGRAM, "trtllm_request_inference_time_seconds"),
                    entry(ServerCounter.TPOT_SECONDS_HISTOGRAM, "trtllm_time_per_output_token_seconds"),
                    entry(ServerCounter.DRAFTED_TOKENS, "trtllm_spec_decode_num_draft_tokens_total"),
                    entry(ServerCounter.ACCEPTED_TOKENS, "trtllm_spec_decode_num_accepted_tokens_total"))));

    @Override
    public String name() {
        return "tensorrt_llm";
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public Optional<String> program() {
        return Optional.of("trtllm-serve");
    }

    @Override
    public Optional<Detected> detect(Discovery server) throws IOException, InterruptedException {
        return server.ownedBy("tensorrt_llm")
                ? Optional.of(server.detected(server.versionAt("/version"), server.contextTokens()))
                : Optional.empty();
    }

    @Override
    public Optional<Integer> lengthLimit(String refusal) {
        return LengthRefusal.limitAfter(refusal, LengthRefusal.USUAL, "max_(?:num_tokens|seq_len|input_len)`? \\(");
    }

    @Override
    public boolean streamsRunningUsage() {
        return true;
    }

    @Override
    public boolean takesCacheSalt(Api api) {
        return api == Api.CHAT;
    }

    /** Its {@code /metrics} is a JSON list of iterations. */
    @Override
    public String metricsPath() {
        return "/prometheus/metrics";
    }

    @Override
    public List<String> warnings(Workload workload, ServerRoutes server) {
        boolean salted = takesCacheSalt(workload.request().api()) && !server.refuses("cache_salt");
        return salted || workload.prompts().dataset() == null
                ? List.of()
                : List.of(
                        "TensorRT-LLM takes no cache salt in these requests, so rows that it has seen before may skip prefill.");
    }
}
