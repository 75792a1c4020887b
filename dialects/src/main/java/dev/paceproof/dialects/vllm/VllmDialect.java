package dev.paceproof.dialects.vllm;

import static java.util.Map.entry;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.Knob;
import dev.paceproof.dialects.spi.LengthRefusal;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranker;
import dev.paceproof.dialects.spi.RouteTokenizer;
import dev.paceproof.dialects.spi.SettingPages;
import dev.paceproof.dialects.spi.TokenDetails;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.requests.Traits.FixedLength;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

public final class VllmDialect implements EngineDialect {
    private static final Traits TRAITS = new Traits(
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

    private static final Pattern LABEL = Pattern.compile("(?<=[{,])(\\w++)=\"([^\"]*+)\"");

    @Override
    public String name() {
        return "vllm";
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public List<Knob> knobs(int cores) {
        return List.of(
                Knob.of("--max-num-seqs", "32 64 128 256 512 1024"),
                Knob.of("--max-num-batched-tokens", "1024 2048 4096 8192 16384 32768"),
                Knob.of("--gpu-memory-utilization", "0.8 0.85 0.9 0.95"),
                Knob.of("--block-size", "16 32 64"),
                Knob.of("--attention-backend", "FLASH_ATTN FLASHINFER TRITON_ATTN"),
                Knob.of("--async-scheduling", ""),
                Knob.of("--long-prefill-token-threshold", "1024 4096"),
                Knob.of("--kv-cache-dtype", "fp8").asLossy(),
                Knob.of("--quantization", "fp8").asLossy());
    }

    @Override
    public Optional<String> program() {
        return Optional.of("vllm");
    }

    @Override
    public Optional<Detected> detect(Discovery server) throws IOException, InterruptedException {
        String version = server.versionAt("/version");
        boolean found = server.ownedBy("vllm")
                || (version != null && server.contextTokens() != null && !server.hasVersionEverywhere());
        return found ? Optional.of(server.detected(version, server.contextTokens())) : Optional.empty();
    }

    @Override
    public Optional<TokenDetails> tokenDetails(Detected engine, RequestOptions options) {
        return Optional.of(new TokenDetails(engine.atLeast(0, 10, 2), true));
    }

    @Override
    public Optional<Integer> lengthLimit(String refusal) {
        return LengthRefusal.limitAfter(
                refusal, LengthRefusal.USUAL, "maximum model length of ", "context length is only ");
    }

    /** Outside its development mode it shows only the cache's configuration, as the labels of a metric. */
    @Override
    public ObjectNode resolvedSettings(SettingPages pages) throws InterruptedException {
        ObjectNode settings = Json.MAPPER.createObjectNode();
        pages.text(metricsPath())
                .lines()
                .filter(line -> line.startsWith("vllm:cache_config_info{"))
                .limit(1)
                .flatMap(line -> LABEL.matcher(line).results())
                .forEach(label -> settings.put(label.group(1), label.group(2)));
        // This page is there only with VLLM_SERVER_DEV_MODE=1.
        ObjectNode info = pages.object("/server_info?config_format=json");
        for (String section : List.of("model_config", "speculative_config")) {
            if (info.path("vllm_config").path(section) instanceof ObjectNode config) {
                settings.set(
                        section,
                        config.retain(
                                "model",
                                "revision",
                                "dtype",
                                "quantization",
                                "max_model_len",
                                "hf_overrides",
                                "method",
                                "rejection_sample_method"));
            }
        }
        return settings;
    }

    @Override
    public boolean streamsRunningUsage() {
        return true;
    }

    @Override
    public boolean takesCacheSalt(Api api) {
        return true;
    }

    @Override
    public void addRequestFields(ObjectNode body, Api api, Wishes wishes) {
        if (wishes.tokenIds()) {
            body.put("return_token_ids", true);
        }
    }

    @Override
    public Optional<Tokenizer> tokenizer(ModelRoutes routes) {
        return Optional.of(new RouteTokenizer(routes, "/"));
    }

    @Override
    public Optional<Ranker> ranker(ModelRoutes routes, RequestOptions options) {
        return Optional.of(new VllmRanker(routes));
    }

    @Override
    public Optional<AnswerRanker> answerRanker(ModelRoutes routes, AnswerRanker.Pieces pieces) {
        return Optional.of(new VllmAnswerRanker(routes));
    }

    @Override
    public Map<String, String> compileCacheFolders() {
        return Map.of("VLLM_CACHE_ROOT", "vllm");
    }
}
