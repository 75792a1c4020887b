package dev.paceproof.simulator.dialects;

import static java.util.Objects.requireNonNull;

import dev.paceproof.simulator.http.Exchange;
import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.http.Json;
import dev.paceproof.simulator.language.Vocabulary;
import dev.paceproof.simulator.serving.Chunk;
import dev.paceproof.simulator.serving.Chunk.Usage;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Generation;
import dev.paceproof.simulator.serving.Job;
import dev.paceproof.simulator.serving.Sampling;
import dev.paceproof.simulator.serving.Statistics.Quantity;
import java.io.IOException;
import java.util.List;

/** llama.cpp's own routes. */
record LlamaRoutes(Engine engine) {
    static final String BUILD = "b0-simulated";

    void addTo(Routes routes) {
        routes.get("/health", exchange -> exchange.reply(new Json().with("status", "ok")));
        routes.get("/props", this::props);
        routes.get("/metrics", this::metrics);
        routes.post("/tokenize", this::tokenize);
        routes.post("/detokenize", exchange -> new VllmRoutes(engine).detokenize(exchange, "content"));
        routes.post(
                "/apply-template",
                exchange -> exchange.reply(new Json().with("prompt", Conversation.render(engine, exchange.body()))));
        routes.post("/completion", this::complete);
    }

    static Json timings(Usage usage) {
        return new Json()
                .with("cache_n", usage.cachedTokens())
                .with("prompt_n", usage.promptTokens() - usage.cachedTokens())
                .with("prompt_ms", usage.prefillNanos() / 1e6)
                .with("predicted_n", usage.outputTokens())
                .with("predicted_ms", usage.decodeNanos() / 1e6);
    }

    private void props(Exchange exchange) throws IOException {
        Json defaults = new Json().with("n_ctx", engine.settings().contextTokens());
        if (engine.settings().language().realistic()) {
            Sampling sampling = engine.settings().deployment().samplingDefaults();
            defaults.with(
                    "params",
                    new Json()
                            .with("top_k", sampling.cuts().topK())
                            .with("top_p", sampling.cuts().topP())
                            .with("min_p", sampling.cuts().minP())
                            .with("repeat_penalty", sampling.penalties().repetition())
                            .with("presence_penalty", sampling.penalties().presence())
                            .with("frequency_penalty", sampling.penalties().frequency()));
        }
        exchange.reply(new Json()
                .with("default_generation_settings", defaults)
                .with("total_slots", engine.settings().slots())
                .with("model_alias", Api.MODEL)
                .with("eos_token", engine.tokenizer().decode(Vocabulary.END))
                .with("build_info", BUILD));
    }

    private void tokenize(Exchange exchange) throws IOException {
        exchange.reply(new Json()
                .with("tokens", engine.tokenizer().encode(exchange.body().text("content", ""))));
    }

    private void complete(Exchange exchange) throws IOException, InterruptedException {
        Fields body = exchange.body();
        int[] prompt = Requests.prompt(engine, body, "prompt");
        int asked = body.integer("n_predict", -1, -1);
        var limits = new Limits(Dialect.LLAMA_CPP, engine.settings());
        int alternatives = limits.logprobs("sample", body.integer("n_probs", 0, 0));
        boolean returnTokens = body.flag("return_tokens", false);
        var job = new Job(
                exchange.arrivalNanos(),
                prompt,
                asked < 0 ? Requests.defaultMaxTokens(engine, prompt) : asked,
                body.flag("ignore_eos", false) ? Job.IGNORE_END : 0,
                SamplingFields.read(Dialect.LLAMA_CPP, engine.settings(), body),
                body.wholeNumber("seed"),
                Requests.stops(body),
                body.flag("cache_prompt", true) ? "" : null,
                TokenGrammar.read(body.text("grammar", ""), engine.settings().deployment()),
                returnTokens || alternatives > 0);
        var logprobs = new Logprobs(Dialect.LLAMA_CPP, engine, body, false);
        try (Generation generation = engine.admit(limits.fit(job))) {
            if (!body.flag("stream", false)) {
                Chunk answer = generation.all();
                Json reply = finished(part(answer, logprobs, alternatives), answer);
                exchange.reply(returnTokens ? reply : reply.with("tokens", List.of()));
                return;
            }
            exchange.beginStream();
            Chunk chunk;
            do {
                chunk = generation.next();
                if (!logprobs.sendsNothingFor(chunk)) {
                    exchange.event(part(chunk, logprobs, alternatives));
                }
            } while (chunk.finish() == null);
            exchange.event(finished(part(new Chunk(List.of(), "", chunk.usage(), null), logprobs, 0), chunk));
        }
    }

    private static Json part(Chunk chunk, Logprobs logprobs, int alternatives) {
        Json part = new Json()
                .with("index", 0)
                .with("content", chunk.text())
                .with("tokens", chunk.tokens())
                .with("stop", false)
                .with("tokens_predicted", chunk.usage().outputTokens())
                .with("tokens_evaluated", chunk.usage().promptTokens());
        return alternatives == 0
                ? part
                : part.with("completion_probabilities", logprobs.entries(chunk.steps(), alternatives));
    }

    private static Json finished(Json part, Chunk last) {
        String stopType = switch (requireNonNull(last.finish())) {
            case LENGTH -> "limit";
            case END_TOKEN -> "eos";
            case STOP_STRING -> "word";
        };
        return part.with("stop", true)
                .with("model", Api.MODEL)
                .with("truncated", false)
                .with("stop_type", stopType)
                .with("timings", timings(last.usage()));
    }

    private void metrics(Exchange exchange) throws IOException {
        new Exposition(engine, "llamacpp:", false)
                .counter("prompt_tokens_total", Quantity.COMPUTED_PROMPT_TOKENS)
                .counter("prompt_tokens_cached_total", Quantity.CACHED_TOKENS)
                .counter("prompt_seconds_total", Quantity.PREFILL)
                .counter("tokens_predicted_total", Quantity.OUTPUT_TOKENS)
                .counter("tokens_predicted_seconds_total", Quantity.DECODE)
                .counter("n_decode_total", (double)
                        engine.statistics().total(Quantity.STEP_TOKENS).count())
                .gauge("requests_processing", engine.running())
                .gauge("requests_deferred", engine.waiting())
                .sendTo(exchange);
    }
}
