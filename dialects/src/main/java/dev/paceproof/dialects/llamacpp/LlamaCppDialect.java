package dev.paceproof.dialects.llamacpp;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import dev.paceproof.dialects.spi.AnswerRanker;
import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.Knob;
import dev.paceproof.dialects.spi.LengthRefusal;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Ranker;
import dev.paceproof.dialects.spi.SettingPages;
import dev.paceproof.dialects.spi.TokenDetails;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.requests.OptionalField;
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
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

public final class LlamaCppDialect implements EngineDialect {
    private static final Traits TRAITS = new Traits(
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

    @Override
    public String name() {
        return "llama_cpp";
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public List<Knob> knobs(int cores) {
        String threads = IntStream.of(cores / 4, cores / 2, 3 * cores / 4, cores)
                .filter(count -> count > 0)
                .distinct()
                .mapToObj(Integer::toString)
                .collect(joining(" "));
        return List.of(
                Knob.of("--threads", threads),
                Knob.of("--threads-batch", threads),
                Knob.of("--batch-size", "256 512 1024 2048 4096"),
                Knob.of("--ubatch-size", "32 64 128 256 512 1024"),
                Knob.of("--flash-attn", "on off"),
                Knob.of("--parallel", "1 2 4 8 16"),
                Knob.of("--poll", "0 100"),
                Knob.of("--no-mmap", ""),
                Knob.of("--no-repack", ""),
                Knob.of("--cache-type-k", "q8_0 q4_0").asLossy(),
                Knob.of("--cache-type-v", "q8_0 q4_0").asLossy());
    }

    @Override
    public Optional<String> program() {
        return Optional.of("llama-server");
    }

    @Override
    public Optional<Detected> detect(Discovery server) throws IOException, InterruptedException {
        JsonNode props = server.page("/props");
        JsonNode settings = props.path("default_generation_settings");
        boolean found = settings.isObject() || props.path("build_info").isString() || server.ownedBy("llamacpp");
        return found
                ? Optional.of(server.detected(
                        Discovery.text(props.path("build_info")), Discovery.positive(settings.path("n_ctx"))))
                : Optional.empty();
    }

    @Override
    public Optional<TokenDetails> tokenDetails(Detected engine, RequestOptions options) {
        return Optional.of(new TokenDetails(true, true));
    }

    @Override
    public void addRequestFields(ObjectNode body, Api api, Wishes wishes) {
        body.put("cache_prompt", wishes.sharesPrefixes());
        if (wishes.tokenIds() && wishes.topLogprobs() == 0) {
            // Its ids come only with probabilities. Those from before sampling cost a quarter of its decode speed.
            Wishes.askForLogprobs(body, api, 1);
            body.put("post_sampling_probs", true);
        }
    }

    /** It refuses {@code logprobs} in a stream with tools, and takes its own field for the same thing. */
    @Override
    public void rephrase(ObjectNode body) {
        if (body.has("tools")
                && body.path("stream").asBoolean(false)
                && body.path("logprobs").asBoolean(false)) {
            body.put("n_probs", body.path("top_logprobs").asInt(1)).remove(List.of("logprobs", "top_logprobs"));
        }
    }

    @Override
    public Set<OptionalField> honouredFields(Api api) {
        return Set.of(
                OptionalField.CACHE_PROMPT,
                OptionalField.PRESENCE_PENALTY,
                OptionalField.FREQUENCY_PENALTY,
                OptionalField.REPEAT_PENALTY,
                OptionalField.TOP_K,
                OptionalField.TOP_P,
                OptionalField.MIN_P);
    }

    @Override
    public Optional<Integer> lengthLimit(String refusal) {
        return LengthRefusal.limitAfter(refusal, "(?:available|max) context size \\(");
    }

    /** Its marker for media is drawn anew at each start. */
    @Override
    public ObjectNode resolvedSettings(SettingPages pages) throws InterruptedException {
        ObjectNode props = pages.object("/props");
        if (props.remove("default_generation_settings") instanceof ObjectNode defaults) {
            props.setAll(defaults);
        }
        return props.remove(
                List.of("is_sleeping", "media_marker", "id", "id_task", "is_processing", "next_token", "prompt"));
    }

    @Override
    public boolean sharesContext() {
        return true;
    }

    @Override
    public boolean keepsConnections() {
        return false;
    }

    @Override
    public Optional<Tokenizer> tokenizer(ModelRoutes routes) {
        return Optional.of(new LlamaCppTokenizer(routes));
    }

    @Override
    public Optional<AnswerRanker> answerRanker(ModelRoutes routes, AnswerRanker.Pieces pieces) {
        return Optional.of(new GrammarRanker(routes, pieces));
    }

    @Override
    public Optional<Ranker> ranker(ModelRoutes routes, RequestOptions options) {
        return Optional.of(new SteppingRanker(routes, options.fixedLength()));
    }
}
