package dev.paceproof.dialects.sglang;

import static java.util.Map.entry;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.Knob;
import dev.paceproof.dialects.spi.LengthRefusal;
import dev.paceproof.dialects.spi.ListLimit;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranker;
import dev.paceproof.dialects.spi.RouteTokenizer;
import dev.paceproof.dialects.spi.SettingPages;
import dev.paceproof.dialects.spi.TokenDetails;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.requests.ServerCounter;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.requests.Traits.FixedLength;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

public final class SglangDialect implements EngineDialect {
    private static final Traits TRAITS = new Traits(
            "SGLang",
            false,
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

    @Override
    public String name() {
        return "sglang";
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public List<Knob> knobs(int cores) {
        return List.of(
                Knob.of("--max-running-requests", "32 64 128 256 512 1024"),
                Knob.of("--chunked-prefill-size", "1024 2048 4096 8192 16384"),
                Knob.of("--mem-fraction-static", "0.75 0.8 0.85 0.9"),
                Knob.of("--schedule-conservativeness", "0.3 0.6 1.3"),
                Knob.of("--schedule-policy", "lpm fcfs"),
                Knob.of("--attention-backend", "flashinfer fa3 triton"),
                Knob.of("--page-size", "16 64"),
                Knob.of("--enable-mixed-chunk", ""),
                Knob.of("--kv-cache-dtype", "fp8_e4m3").asLossy(),
                Knob.of("--quantization", "fp8").asLossy());
    }

    @Override
    public Optional<String> program() {
        return Optional.of("sglang");
    }

    @Override
    public Optional<Detected> detect(Discovery server) throws IOException, InterruptedException {
        JsonNode info = server.page("/server_info");
        boolean found = server.ownedBy("sglang")
                || (info.has("version")
                        && (info.has("model_path") || server.contextTokens() != null)
                        && !server.hasVersionEverywhere());
        if (!found) {
            return Optional.empty();
        }
        String version = server.versionAt(info.has("version") ? "/server_info" : "/get_server_info");
        return Optional.of(server.detected(version, server.contextTokens()));
    }

    /** It refuses to give ids with the chunks of a streamed chat. */
    @Override
    public Optional<TokenDetails> tokenDetails(Detected engine, RequestOptions options) {
        return Optional.of(new TokenDetails(!(options.api() == Api.CHAT && options.stream()), true));
    }

    /** Its longest prompt is also bound by its KV pool, which only a refusal tells. */
    @Override
    public Optional<Integer> lengthLimit(String refusal) {
        return LengthRefusal.limitAfter(
                refusal, LengthRefusal.USUAL, "maximum allowed length \\(", "model's context length \\(");
    }

    @Override
    public ObjectNode resolvedSettings(SettingPages pages) throws InterruptedException {
        ObjectNode info = pages.object("/server_info");
        return (info.isEmpty() ? pages.object("/get_server_info") : info).remove(List.of("internal_states", "status"));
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
            boolean streamedChat = api == Api.CHAT && body.path("stream").asBoolean(false);
            body.put(streamedChat ? "return_output_ids_in_sglext" : "return_token_ids", true);
        }
    }

    @Override
    public Optional<Tokenizer> tokenizer(ModelRoutes routes) {
        return Optional.of(new RouteTokenizer(routes, "/v1/") {
            @Override
            protected ObjectNode withIds(ObjectNode request, int[] ids) {
                return super.withIds(request, ids).put("skip_special_tokens", false);
            }
        });
    }

    @Override
    public Optional<Ranker> ranker(ModelRoutes routes, RequestOptions options) {
        return Optional.of(new SglangRanker(routes));
    }

    @Override
    public Optional<AnswerRanker> answerRanker(ModelRoutes routes, AnswerRanker.Pieces pieces) {
        return Optional.of(new SglangAnswerRanker(new SglangRanker(routes), new ListLimit()));
    }

    @Override
    public boolean givesIdsAtTheEnd() {
        return true;
    }

    @Override
    public Set<String> perLaunchVariables() {
        return Set.of("SGLANG_RUN_ID");
    }

    @Override
    public Map<String, String> compileCacheFolders() {
        return Map.of("SGLANG_CACHE_DIR", "sglang", "SGLANG_JIT_CACHE_DIR", "sglang-jit");
    }
}
