package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Exchange;
import dev.paceproof.simulator.http.Fields;
import dev.paceproof.simulator.http.Json;
import dev.paceproof.simulator.serving.Chunk;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Generation;
import dev.paceproof.simulator.serving.Grammar;
import dev.paceproof.simulator.serving.Job;
import dev.paceproof.simulator.serving.Refusal;
import java.io.IOException;
import java.util.List;

/** Of Ollama's own API, what scoring needs: the rendered prompt, and whole raw completions. */
record OllamaRoutes(Engine engine) {
    void addTo(Routes routes) {
        routes.get("/", exchange -> exchange.replyText("Ollama is running"));
        routes.get("/api/version", exchange -> exchange.reply(new Json().with("version", Api.VERSION)));
        routes.get(
                "/api/ps",
                exchange -> exchange.reply(new Json()
                        .with(
                                "models",
                                List.of(new Json()
                                        .with("name", Api.MODEL)
                                        .with(
                                                "context_length",
                                                engine.settings().contextTokens())))));
        routes.post("/api/chat", exchange -> {
            Fields body = exchange.body();
            render(exchange, body, Conversation.render(engine, Dialect.OLLAMA.known(body)));
        });
        routes.post("/api/generate", this::generate);
    }

    private static void render(Exchange exchange, Fields body, String prompt) throws IOException {
        if (!body.flag("_debug_render_only", false)) {
            throw Refusal.badRequest("the simulator serves this route only with _debug_render_only, or raw");
        }
        exchange.reply(new Json().with("_debug_info", new Json().with("rendered_template", prompt)));
    }

    private void generate(Exchange exchange) throws IOException, InterruptedException {
        Fields body = exchange.body();
        if (!body.flag("raw", false)) {
            render(exchange, body, body.text("prompt"));
            return;
        }
        int[] prompt = engine.tokenizer().encode(body.text("prompt"));
        Fields options = body.object("options");
        Job job = new Job(
                exchange.arrivalNanos(),
                prompt,
                options.integer("num_predict", 1, Requests.defaultMaxTokens(engine, prompt)),
                0,
                SamplingFields.read(Dialect.OLLAMA, engine.settings(), options),
                options.wholeNumber("seed"),
                List.of(),
                "",
                Grammar.NONE,
                body.flag("logprobs", false));
        try (Generation generation = engine.admit(job)) {
            Chunk answer = generation.all();
            Json reply = new Json().with("response", answer.text()).with("done", true);
            if (body.flag("logprobs", false)) {
                reply.with(
                        "logprobs",
                        new Logprobs(Dialect.OLLAMA, engine, body, false)
                                .entries(answer.steps(), body.integer("top_logprobs", 0, 0)));
            }
            exchange.reply(reply);
        }
    }
}
