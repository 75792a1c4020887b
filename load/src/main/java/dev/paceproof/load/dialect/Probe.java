package dev.paceproof.load.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.dialects.spi.Detected;
import dev.paceproof.dialects.spi.Discovery;
import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.ErrorText;
import dev.paceproof.dialects.spi.ModelRoutes;
import dev.paceproof.dialects.spi.Reply;
import dev.paceproof.dialects.spi.ServerRoutes;
import dev.paceproof.dialects.spi.TokenDetails;
import dev.paceproof.dialects.spi.Tokenizer;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.load.http.ReplyTimeoutException;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Finds out what a server is. It is sent a generation request only if its dialect cannot say what answers carry. */
public final class Probe {
    /** The model's name where neither the user nor the server gives one. */
    static final String UNNAMED_MODEL = "default";

    private final Server server;
    private final Duration timeout;

    private Probe(Server server, Duration timeout) {
        this.server = server;
        this.timeout = timeout;
    }

    /**
     * A server that fails to generate is not an error here; the requests that follow will say how it fails.
     *
     * @param timeout for each request
     * @throws IOException if the server cannot be reached, is still loading, or does not answer in time
     */
    public static Capabilities capabilities(
            Server server, @Nullable String model, RequestOptions options, Duration timeout)
            throws IOException, InterruptedException {
        return new Probe(server, timeout).run(model, options);
    }

    private Capabilities run(@Nullable String model, RequestOptions options) throws IOException, InterruptedException {
        if (server.apiPathUnknown() && options.path() == null) {
            findApiPath(options);
        }
        Discovery discovery = new Discovery(this::page, model);
        if (model == null) {
            server.noteModelsChosenFrom(discovery.models());
        }
        String name = model != null ? model : requireNonNullElse(discovery.model(), UNNAMED_MODEL);
        Dialects.Match match = Dialects.detect(discovery);
        EngineDialect dialect = match.dialect();
        Detected engine = match.detected();
        if (!dialect.keepsConnections()) {
            server.reuseNoConnection();
        }
        boolean tokenizer = tokenizes(dialect, name);
        TokenDetails details = dialect.tokenDetails(engine, options).orElse(null);
        if (details == null) {
            details = new TokenDetails(false, new FieldProbe(server, dialect, name, options, timeout).findsLogprobs());
        }
        return new Capabilities(
                dialect.name(),
                engine.version(),
                name,
                engine.contextTokens(),
                tokenizer,
                details.ids(),
                details.logprobs(),
                engine.simulated(),
                dialect.traits());
    }

    /** A gateway's base may be the API's own, with no {@code /v1} to follow. One that lists no models shows it by where an empty request is not lost. */
    private void findApiPath(RequestOptions options) throws IOException, InterruptedException {
        String route = options.api() == RequestOptions.Api.CHAT ? "/chat/completions" : "/completions";
        if (page("/v1/models").has("data")) {
            server.noteApiPath(true);
        } else if (server.explore("/models", null, timeout).json().has("data")
                || (isLost("/v1" + route) && !isLost(route))) {
            server.noteApiPath(false);
        }
    }

    private boolean isLost(String path) throws InterruptedException {
        try {
            int status = server.explore(path, Map.of(), timeout).status();
            return status == 404 || status == 405;
        } catch (IOException _) {
            return false;
        }
    }

    private JsonNode page(String path) throws IOException, InterruptedException {
        Reply reply;
        try {
            reply = server.explore(path.equals("/v1/models") ? server.apiPath("/models") : path, null, timeout);
        } catch (ConnectException | ReplyTimeoutException e) {
            // Reading a slow reply as a missing route would change the dialect between launches.
            throw e;
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
        if (reply.status() == 503 && path.equals("/v1/models")) {
            throw new IOException(
                    "the server is not ready: HTTP 503 " + ErrorText.tidy(ErrorText.inBody(reply.body())));
        }
        return reply.ok() ? reply.json() : MissingNode.getInstance();
    }

    private boolean tokenizes(EngineDialect dialect, String model) throws ConnectException, InterruptedException {
        Optional<Tokenizer> tokenizer = dialect.tokenizer(new ModelRoutes(new Exploring(server), model, timeout));
        try {
            return tokenizer.isPresent() && tokenizer.get().tokenize("Hello").length > 0;
        } catch (ConnectException e) {
            throw e;
        } catch (IOException e) {
            // A time-out too: a server that ignores paths may have taken this for a generation request.
            return false;
        }
    }

    /** Takes no route to exist. */
    private record Exploring(Server server) implements ServerRoutes {
        @Override
        public Reply post(String path, Object jsonBody, Duration timeout) throws IOException, InterruptedException {
            return explore(path, jsonBody, timeout);
        }

        @Override
        public Reply explore(String path, @Nullable Object jsonBody, Duration timeout)
                throws IOException, InterruptedException {
            return server.explore(path, jsonBody, timeout);
        }

        @Override
        public boolean refuses(String field) {
            return server.refuses(field);
        }
    }
}
