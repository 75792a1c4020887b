package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Exchange;
import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.http.Json;
import dev.paceproof.simulator.language.ScoredToken;
import dev.paceproof.simulator.serving.Chunk;
import dev.paceproof.simulator.serving.Deployment;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Finish;
import dev.paceproof.simulator.serving.Generation;
import dev.paceproof.simulator.serving.Grammar;
import dev.paceproof.simulator.serving.Job;
import dev.paceproof.simulator.serving.Refusal;
import dev.paceproof.simulator.serving.Settings;
import dev.paceproof.simulator.serving.Statistics.Quantity;
import dev.paceproof.simulator.serving.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SGLang's own routes. */
record SglangRoutes(Engine engine) {
    void addTo(Routes routes) {
        var tokens = new VllmRoutes(engine);
        routes.get("/health", exchange -> exchange.replyText(""));
        routes.get("/ready", exchange -> exchange.replyText(""));
        routes.get("/server_info", this::serverInfo);
        routes.get("/metrics", this::metrics);
        routes.post("/v1/tokenize", tokens::tokenize);
        routes.post("/v1/detokenize", exchange -> tokens.detokenize(exchange, "text"));
        routes.post("/generate", this::generate);
    }

    private void serverInfo(Exchange exchange) throws IOException {
        Settings settings = engine.settings();
        Json info = new Json()
                .with("version", Api.VERSION)
                .with("served_model_name", Api.MODEL)
                .with("context_length", settings.contextTokens());
        if (settings.language().realistic()) {
            Deployment deployment = settings.deployment();
            info.with("kv_cache_dtype", deployment.kvCacheType())
                    .with("max_total_num_tokens", deployment.kvPoolTokens())
                    .with("max_req_input_len", new Limits(Dialect.SGLANG, settings).longestSglangPrompt())
                    .with("disable_radix_cache", !settings.prefixCache())
                    .with(
                            "reasoning_parser",
                            settings.language().thinks()
                                            && deployment.reasoning().parsed()
                                    ? "qwen3"
                                    : null)
                    .with("speculative_algorithm", settings.speculation().mostTokens() > 1 ? "EAGLE" : null);
        }
        exchange.reply(info);
    }

    private void generate(Exchange exchange) throws IOException, InterruptedException {
        Fields body = exchange.body();
        if (body.flag("stream", false)) {
            throw Refusal.badRequest("the simulator does not stream /generate: use /v1/completions");
        }
        Fields sampling = body.object("sampling_params");
        int[] prompt = Requests.prompt(engine, body, body.has("text") ? "text" : "input_ids");
        boolean scored = body.flag("return_logprob", false);
        int start = body.integer("logprob_start_len", -1, -1);
        var limits = new Limits(Dialect.SGLANG, engine.settings());
        int alternatives = limits.logprobs("sample", body.integer("top_logprobs_num", 0, 0));
        if (start > prompt.length) {
            throw Refusal.badRequest("'logprob_start_len' is beyond the prompt's " + prompt.length + " tokens");
        }
        var job = new Job(
                exchange.arrivalNanos(),
                prompt,
                sampling.integer("max_new_tokens", 0, Requests.defaultMaxTokens(engine, prompt)),
                Requests.minTokens(sampling, "min_new_tokens"),
                SamplingFields.read(Dialect.SGLANG, engine.settings(), sampling),
                sampling.wholeNumber("sampling_seed"),
                Requests.stops(sampling),
                scored && start >= 0 ? null : body.text("cache_salt", ""),
                Grammar.NONE,
                scored);
        try (Generation generation = engine.admit(limits.fit(job))) {
            Chunk answer = generation.all();
            Json meta = new Json()
                    .with(
                            "finish_reason",
                            new Json().with("type", answer.finish() == Finish.LENGTH ? "length" : "stop"))
                    .with("prompt_tokens", prompt.length)
                    .with("completion_tokens", answer.usage().outputTokens())
                    .with("cached_tokens", answer.usage().cachedTokens());
            if (scored) {
                addScores(meta, "input", engine.score(prompt, start < 0 ? prompt.length - 1 : start), alternatives);
                addScores(meta, "output", answer.steps(), alternatives);
            }
            exchange.reply(new Json()
                    .with("text", answer.text())
                    .with("output_ids", answer.tokens())
                    .with("meta_info", meta));
        }
    }

    /** The first input token that is listed has no score, wherever the list starts. */
    private static void addScores(Json meta, String side, List<Step> steps, int alternatives) {
        var chosen = new ArrayList<Object>();
        List<@Nullable Object> tops = new ArrayList<>();
        for (Step step : steps) {
            boolean unscored = chosen.isEmpty() && side.equals("input");
            chosen.add(triple(unscored ? null : step.scored().logprob(), step.token()));
            var top = new ArrayList<Object>();
            for (ScoredToken token : step.choices().top(alternatives)) {
                top.add(triple(token.logprob(), token.id()));
            }
            tops.add(unscored ? null : top);
        }
        meta.with(side + "_token_logprobs", chosen);
        if (alternatives > 0) {
            meta.with(side + "_top_logprobs", tops);
        }
    }

    private static List<@Nullable Object> triple(@Nullable Double logprob, int token) {
        List<@Nullable Object> triple = new ArrayList<>();
        triple.add(logprob);
        triple.add(token);
        triple.add(null);
        return triple;
    }

    private void metrics(Exchange exchange) throws IOException {
        new Exposition(engine, "sglang:", true)
                .histogram("time_to_first_token_seconds", Quantity.FIRST_TOKEN)
                .histogram("inter_token_latency_seconds", Quantity.TOKEN_GAP)
                .histogram("e2e_request_latency_seconds", Quantity.END_TO_END)
                .counter("prompt_tokens_total", Quantity.PROMPT_TOKENS)
                .counter("generation_tokens_total", Quantity.OUTPUT_TOKENS)
                .counter("cached_tokens_total", Quantity.CACHED_TOKENS)
                .gauge("num_queue_reqs", engine.waiting())
                .sendTo(exchange);
    }
}
