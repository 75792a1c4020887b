package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Exchange;
import dev.paceproof.simulator.http.Json;
import dev.paceproof.simulator.serving.Chunk;
import dev.paceproof.simulator.serving.Engine;
import dev.paceproof.simulator.serving.Fault;
import dev.paceproof.simulator.serving.Generation;
import dev.paceproof.simulator.serving.Job;
import java.io.IOException;
import java.util.List;

/** The routes that every dialect has. */
record OpenAiRoutes(Dialect dialect, Engine engine) {
    void addTo(Routes routes) {
        routes.get("/v1/models", this::models);
        routes.post("/v1/chat/completions", exchange -> complete(exchange, true));
        routes.post("/v1/completions", exchange -> complete(exchange, false));
    }

    private void models(Exchange exchange) throws IOException {
        Json model = new Json()
                .with("id", Api.MODEL)
                .with("object", "model")
                .with("created", 0)
                .with("root", Api.MODEL);
        if (!engine.settings().deployment().anonymous()) {
            model.with("owned_by", "paceproof-simulator");
        }
        if (dialect.hasVllmExtensions()) {
            model.with("max_model_len", engine.settings().contextTokens());
        }
        exchange.reply(new Json().with("object", "list").with("data", List.of(model)));
    }

    private void complete(Exchange exchange, boolean chat) throws IOException, InterruptedException {
        var request = new CompletionRequest(
                dialect,
                chat,
                dialect.known(exchange.body().without(engine.settings().ignoredFields())));
        Job job = request.job(engine, exchange.arrivalNanos());
        var completion = new Completion(request, engine, job.prompt());
        try (Generation generation = engine.admit(job)) {
            if (generation.suffers(Fault.EMPTY_ARGUMENTS)) {
                completion.loseArguments();
            }
            if (!request.streamed()) {
                exchange.reply(completion.whole(generation.all()));
                return;
            }
            boolean inOnePiece =
                    request.hasTools() && !engine.settings().language().realistic();
            exchange.beginStream();
            Chunk chunk;
            do {
                chunk = inOnePiece ? generation.all() : generation.next();
                for (Json event : completion.events(chunk)) {
                    exchange.event(event);
                }
            } while (chunk.finish() == null);
            exchange.done();
        }
    }
}
