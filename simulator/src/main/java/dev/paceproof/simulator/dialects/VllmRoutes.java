package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Exchange;
import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.http.Json;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Settings;
import dev.paceproof.simulator.serving.Statistics.Quantity;
import java.io.IOException;

/** vLLM's own routes. SGLang has the same two for tokens, under other paths. */
record VllmRoutes(Engine engine) {
    void addTo(Routes routes) {
        routes.get("/health", exchange -> exchange.replyText(""));
        routes.get("/version", exchange -> exchange.reply(new Json().with("version", Api.VERSION)));
        routes.get("/metrics", this::metrics);
        routes.post("/tokenize", this::tokenize);
        routes.post("/detokenize", exchange -> detokenize(exchange, "prompt"));
    }

    void tokenize(Exchange exchange) throws IOException {
        Fields body = exchange.body();
        int[] tokens = engine.tokenizer()
                .encode(body.has("messages") ? Conversation.render(engine, body) : body.text("prompt"));
        exchange.reply(new Json()
                .with("count", tokens.length)
                .with("max_model_len", engine.settings().contextTokens())
                .with("tokens", tokens));
    }

    void detokenize(Exchange exchange, String field) throws IOException {
        exchange.reply(
                new Json().with(field, engine.tokenizer().decode(exchange.body().tokens("tokens"))));
    }

    private void metrics(Exchange exchange) throws IOException {
        Exposition page = new Exposition(engine, "vllm:", true)
                .histogram("time_to_first_token_seconds", Quantity.FIRST_TOKEN)
                .histogram("e2e_request_latency_seconds", Quantity.END_TO_END)
                .histogram("request_queue_time_seconds", Quantity.QUEUE)
                .histogram("request_prefill_time_seconds", Quantity.PREFILL)
                .histogram("request_decode_time_seconds", Quantity.DECODE)
                .histogram("request_inference_time_seconds", Quantity.INFERENCE)
                .histogram("request_time_per_output_token_seconds", Quantity.PER_OUTPUT_TOKEN)
                .histogram("inter_token_latency_seconds", Quantity.STEP_GAP)
                .histogram("iteration_tokens_total", Quantity.STEP_TOKENS)
                .counter("prompt_tokens_total", Quantity.PROMPT_TOKENS)
                .counter("generation_tokens_total", Quantity.OUTPUT_TOKENS)
                .counter("prefix_cache_queries_total", Quantity.PROMPT_TOKENS)
                .counter("prefix_cache_hits_total", Quantity.CACHED_TOKENS)
                .counter("num_preemptions_total", 0)
                .gauge("num_requests_running", engine.running())
                .gauge("num_requests_waiting", engine.waiting());
        Settings settings = engine.settings();
        if (settings.language().realistic()) {
            page.info(
                    "cache_config_info",
                    "block_size=\"16\",cache_dtype=\"" + settings.deployment().kvCacheType()
                            + "\",enable_prefix_caching=\"" + (settings.prefixCache() ? "True" : "False")
                            + "\",num_gpu_blocks=\"" + Math.ceilDiv(settings.contextTokens(), 16) + "\"");
        }
        page.sendTo(exchange);
    }
}
