package dev.paceproof.load.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.evidence.spec.RequestOptions.Api;
import dev.paceproof.load.http.Reply;
import dev.paceproof.load.http.ReplyTimeoutException;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.stream.ErrorText;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Finds out what a server is. A route counts only if its reply has the shape that the engine gives it, so a server
 * that answers 200 to everything stays an unknown one. A known engine is sent no generation request.
 */
public final class Probe {
    /** The model's name where neither the user nor the server gives one. */
    static final String UNNAMED_MODEL = "default";

    private static final int MAX_NAME_CHARS = 1024;
    private static final Pattern RELEASE = Pattern.compile("v?(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})");

    private record Engine(
            String dialect,
            @Nullable String version,
            @Nullable Integer contextTokens) {}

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
        JsonNode card = card(ask("/v1/models", null).path("data"), model);
        String name = model != null ? model : requireNonNullElse(text(card.path("id")), UNNAMED_MODEL);
        Engine engine = engine(card);
        String dialect = engine.dialect();
        if (dialect.equals("llama_cpp")) {
            server.reuseNoConnection();
        }
        boolean simulated = "paceproof-simulator".equals(text(card.path("owned_by")));
        boolean tokenizer = !dialect.equals("ollama")
                && Tokenizer.isIds(ask(Tokenizer.route(dialect, "tokenize"), Tokenizer.body(dialect, name, "Hello"))
                        .path("tokens"));
        boolean chat = options.api() == Api.CHAT;
        boolean tokenIds = switch (dialect) {
            case "vllm" -> simulated || !before(engine.version(), 0, 10, 2);
            case "sglang" -> !(chat && options.stream());
            case "llama_cpp" -> true;
            default -> false;
        };
        boolean logprobs = switch (dialect) {
            case "vllm", "sglang", "llama_cpp" -> true;
            case "ollama" -> chat && (simulated || !before(engine.version(), 0, 12, 11));
            default -> new FieldProbe(server, name, options, timeout).findsLogprobs();
        };
        return new Capabilities(
                dialect, engine.version(), name, engine.contextTokens(), tokenizer, tokenIds, logprobs, simulated);
    }

    private static JsonNode card(JsonNode cards, @Nullable String model) {
        return cards.valueStream()
                .filter(card -> model != null && model.equals(text(card.path("id"))))
                .findFirst()
                .orElse(cards.path(0));
    }

    private Engine engine(JsonNode card) throws IOException, InterruptedException {
        String owner = requireNonNullElse(text(card.path("owned_by")), "");
        Integer context = positive(card.path("max_model_len"));
        JsonNode props = ask("/props", null);
        JsonNode settings = props.path("default_generation_settings");
        if (settings.isObject() || props.path("build_info").isString() || owner.equals("llamacpp")) {
            return new Engine("llama_cpp", text(props.path("build_info")), positive(settings.path("n_ctx")));
        }
        JsonNode info = ask("/server_info", null);
        if (owner.equals("sglang") && !info.has("version")) {
            info = ask("/get_server_info", null);
        }
        String vllm = text(ask("/version", null).path("version"));
        String ollama = text(ask("/api/version", null).path("version"));
        // A version on every path says nothing about the engine.
        boolean echoes = props.has("version") && info.has("version");
        if (owner.equals("sglang") || (!echoes && info.has("version") && (info.has("model_path") || context != null))) {
            return new Engine("sglang", text(info.path("version")), context);
        }
        if (owner.equals("vllm") || (!echoes && vllm != null && context != null)) {
            return new Engine("vllm", vllm, context);
        }
        if (!echoes && ollama != null && vllm == null) {
            return new Engine("ollama", ollama, null);
        }
        return new Engine("openai", echoes ? null : vllm, context);
    }

    /** A missing node where the server lacks the route, however it shows that. */
    private JsonNode ask(String path, @Nullable Object body) throws IOException, InterruptedException {
        Reply reply;
        try {
            reply = server.explore(path, body, timeout);
        } catch (ConnectException e) {
            throw e;
        } catch (ReplyTimeoutException e) {
            // Reading a slow reply as a missing route would change the dialect between launches. A POST, though, may
            // have been taken for a generation request by a server that ignores paths.
            if (body == null) {
                throw e;
            }
            return MissingNode.getInstance();
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
        if (reply.status() == 503 && path.equals("/v1/models")) {
            throw new IOException(
                    "the server is not ready: HTTP 503 " + ErrorText.tidy(ErrorText.inBody(reply.body())));
        }
        return reply.ok() ? reply.json() : MissingNode.getInstance();
    }

    /** False for a version that does not parse: a build from source is more likely new than old. */
    private static boolean before(@Nullable String version, int... release) {
        Matcher parts = RELEASE.matcher(requireNonNullElse(version, ""));
        if (!parts.lookingAt()) {
            return false;
        }
        int[] given = IntStream.rangeClosed(1, 3)
                .map(i -> Integer.parseInt(parts.group(i)))
                .toArray();
        return Arrays.stream(given).sum() > 0 && Arrays.compare(given, release) < 0;
    }

    private static @Nullable String text(JsonNode node) {
        return node.stringValueOpt()
                .filter(text -> !text.isEmpty() && text.length() <= MAX_NAME_CHARS)
                .orElse(null);
    }

    private static @Nullable Integer positive(JsonNode node) {
        return node.isInt() && node.intValue() > 0 ? node.intValue() : null;
    }
}
