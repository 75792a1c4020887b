package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Exchange;
import dev.paceproof.simulator.http.Handler;
import dev.paceproof.simulator.http.Json;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One dialect's API: finds a request's route, guards it, and words its errors. */
public final class Api implements Handler {
    static final String MODEL = "simulated-toy";
    static final String VERSION = "0.0.0-simulated";

    private final Dialect dialect;
    private final @Nullable String key;
    private final BooleanSupplier ready;
    private final Routes routes = new Routes();

    public Api(Dialect dialect, Engine engine, @Nullable String key, BooleanSupplier ready) {
        this.dialect = dialect;
        this.key = key;
        this.ready = ready;
        new OpenAiRoutes(dialect, engine).addTo(routes);
        switch (dialect) {
            case VLLM -> new VllmRoutes(engine).addTo(routes);
            case LLAMA_CPP -> new LlamaRoutes(engine).addTo(routes);
            case SGLANG -> new SglangRoutes(engine).addTo(routes);
            case OLLAMA -> new OllamaRoutes(engine).addTo(routes);
            case OPENAI -> {}
        }
        if (engine.settings().deployment().anonymous()) {
            for (String path : List.of("/version", "/server_info", "/props", "/api/version")) {
                routes.remove(path);
            }
        }
    }

    @Override
    public void handle(Exchange exchange) throws IOException, InterruptedException {
        try {
            Handler route = routes.find(exchange);
            if (!ready.getAsBoolean()) {
                throw new Refusal(503, "Loading model");
            }
            boolean health =
                    exchange.path().equals("/health") || exchange.path().equals("/");
            if (key != null && !health && !exchange.bears(key)) {
                throw new Refusal(401, "Invalid API key: send it as 'Authorization: Bearer KEY'");
            }
            route.handle(exchange);
        } catch (Refusal refusal) {
            if (exchange.isStreaming()) {
                endStream(exchange, refusal);
            } else {
                exchange.reply(refusal.status(), error(refusal));
            }
        }
    }

    private void endStream(Exchange exchange, Refusal refusal) throws IOException {
        if (dialect == Dialect.OLLAMA) {
            exchange.event(Completion.ollamaLastGasp(exchange.path().contains("chat")));
            return;
        }
        exchange.event(error(refusal));
        if (dialect != Dialect.LLAMA_CPP) {
            exchange.done();
        }
    }

    private static Json error(Refusal refusal) {
        String type = switch (refusal.status()) {
            case 401 -> "authentication_error";
            case 404 -> "not_found_error";
            case 500 -> "server_error";
            case 503 -> "unavailable_error";
            default -> "invalid_request_error";
        };
        Json error = new Json().with("message", refusal.getMessage()).with("type", type);
        refusal.overflow()
                .ifPresent(overflow -> error.with("type", "exceed_context_size_error")
                        .with("n_prompt_tokens", overflow.promptTokens())
                        .with("n_ctx", overflow.contextTokens()));
        return new Json().with("error", error.with("code", refusal.status()));
    }
}
