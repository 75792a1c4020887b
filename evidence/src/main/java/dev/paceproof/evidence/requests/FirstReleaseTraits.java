package dev.paceproof.evidence.requests;

import static java.util.Map.entry;

import dev.paceproof.evidence.requests.Traits.FixedLength;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the first release took for granted about its five dialects, whose evidence records only a name. This table is
 * frozen: an edit would change old verdicts. A new engine, or news of an old one, goes in its dialect.
 */
public final class FirstReleaseTraits {
    private static final Traits VLLM = new Traits(
            "vLLM",
            false,
            FixedLength.YES,
            0,
            List.of("rejection[-_]sample[-_]method\\W{1,8}synthetic"),
            new TreeMap<>(Map.ofEntries(
                    entry(ServerCounter.OUTPUT_TOKENS, "vllm:generation_tokens_total"),
                    entry(ServerCounter.PROMPT_TOKENS, "vllm:prompt_tokens_total"),
                    entry(ServerCounter.CACHED_TOKENS, "vllm:prefix_cache_hits_total"),
                    entry(ServerCounter.TTFT_SECONDS_HISTOGRAM, "vllm:time_to_first_token_seconds"),
                    entry(ServerCounter.E2E_SECONDS_HISTOGRAM, "vllm:e2e_request_latency_seconds"),
                    entry(ServerCounter.QUEUE_SECONDS_HISTOGRAM, "vllm:request_queue_time_seconds"),
                    entry(ServerCounter.PREFILL_SECONDS_HISTOGRAM, "vllm:request_prefill_time_seconds"),
                    entry(ServerCounter.DECODE_SECONDS_HISTOGRAM, "vllm:request_decode_time_seconds"),
                    entry(ServerCounter.INFERENCE_SECONDS_HISTOGRAM, "vllm:request_inference_time_seconds"),
                    entry(ServerCounter.TPOT_SECONDS_HISTOGRAM, "vllm:request_time_per_output_token_seconds"),
                    entry(ServerCounter.INTER_TOKEN_SECONDS_HISTOGRAM, "vllm:inter_token_latency_seconds"),
                    entry(ServerCounter.STEP_TOKENS_HISTOGRAM, "vllm:iteration_tokens_total"),
                    entry(ServerCounter.PREEMPTIONS, "vllm:num_preemptions_total"),
                    entry(ServerCounter.DRAFTS, "vllm:spec_decode_num_drafts_total"),
                    entry(ServerCounter.DRAFTED_TOKENS, "vllm:spec_decode_num_draft_tokens_total"),
                    entry(ServerCounter.ACCEPTED_TOKENS, "vllm:spec_decode_num_accepted_tokens_total"))));

    private static final Traits SGLANG = new Traits(
            "SGLang",
            true,
            FixedLength.YES,
            0,
            List.of("\\bSGLANG_SIMULATE_ACC_LEN=[0.]*[1-9][\\d.]*"),
            new TreeMap<>(Map.ofEntries(
                    entry(ServerCounter.OUTPUT_TOKENS, "sglang:generation_tokens_total"),
                    entry(ServerCounter.PROMPT_TOKENS, "sglang:prompt_tokens_total"),
                    entry(ServerCounter.CACHED_TOKENS, "sglang:cached_tokens_total"),
                    entry(ServerCounter.TTFT_SECONDS_HISTOGRAM, "sglang:time_to_first_token_seconds"),
                    entry(ServerCounter.E2E_SECONDS_HISTOGRAM, "sglang:e2e_request_latency_seconds"),
                    entry(ServerCounter.QUEUE_SECONDS_HISTOGRAM, "sglang:queue_time_seconds"),
                    entry(ServerCounter.INTER_TOKEN_SECONDS_HISTOGRAM, "sglang:inter_token_latency_seconds"),
                    entry(ServerCounter.PREEMPTIONS, "sglang:num_retracted_requests_total"),
                    entry(ServerCounter.VERIFICATIONS, "sglang:spec_verify_calls_total"))));

    private static final Traits LLAMA_CPP = new Traits(
            "llama.cpp",
            false,
            FixedLength.YES,
            0,
            List.of("--spec[-_]synth[-_](len|rates)\\b", "\\bLLAMA_ARG_SPEC_SYNTH_(LEN|RATES)=\\S"),
            new TreeMap<>(Map.ofEntries(
                    entry(ServerCounter.OUTPUT_TOKENS, "llamacpp:tokens_predicted_total"),
                    entry(ServerCounter.COMPUTED_PROMPT_TOKENS, "llamacpp:prompt_tokens_total"),
                    entry(ServerCounter.CACHED_TOKENS, "llamacpp:prompt_tokens_cached_total"),
                    entry(ServerCounter.PREFILL_SECONDS, "llamacpp:prompt_seconds_total"),
                    entry(ServerCounter.DECODE_SECONDS, "llamacpp:tokens_predicted_seconds_total"),
                    entry(ServerCounter.STEPS, "llamacpp:n_decode_total"),
                    entry(ServerCounter.DRAFTS, "llamacpp:spec_decode_num_drafts_total"),
                    entry(ServerCounter.DRAFTED_TOKENS, "llamacpp:spec_decode_num_draft_tokens_total"),
                    entry(ServerCounter.ACCEPTED_TOKENS, "llamacpp:spec_decode_num_accepted_tokens_total"))));

    private static final Traits OLLAMA = new Traits("Ollama", false, FixedLength.NO, 2, List.of(), new TreeMap<>());

    private static final Traits OPENAI =
            new Traits("an OpenAI-compatible server", false, FixedLength.UNKNOWN, 0, List.of(), new TreeMap<>());

    /** In the order in which their counters are looked for. */
    public static final List<Traits> ALL = List.of(VLLM, SGLANG, LLAMA_CPP, OLLAMA, OPENAI);

    private FirstReleaseTraits() {}

    public static Traits of(String dialect) {
        return switch (dialect) {
            case "vllm" -> VLLM;
            case "sglang" -> SGLANG;
            case "llama_cpp" -> LLAMA_CPP;
            case "ollama" -> OLLAMA;
            case "openai" -> OPENAI;
            default -> throw new IllegalArgumentException("the dialect " + dialect + " is recorded without its traits");
        };
    }
}
