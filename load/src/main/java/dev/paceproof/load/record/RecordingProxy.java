package dev.paceproof.load.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.load.http.RequestHead;
import dev.paceproof.load.stream.AnswerReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Passes every request on to one server and its answer back as it comes, and records the generation requests that were answered. */
public final class RecordingProxy implements AutoCloseable {
    private static final int MAX_BODY_BYTES = 16 << 20;

    /** Each side of the proxy frames its own messages, and the answer must stay readable. */
    private static final Pattern NOT_PASSED = Pattern.compile(
            "(?i)host|connection|keep-alive|upgrade|expect|te|trailer|content-length|transfer-encoding|accept-encoding|proxy-.*|http2-settings|date");

    private static final int SHORTEST_CREDENTIAL = 8;

    private final URI upstream;
    private final Recording recording;
    private final Consumer<String> say;
    private final HttpServer server;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(30))
            .build();
    private final long startNs = System.nanoTime();

    /** The listener hears of each request that is recorded or left out. */
    public RecordingProxy(InetSocketAddress address, URI upstream, Recording recording, Consumer<String> say)
            throws IOException {
        this.upstream = upstream;
        this.recording = recording;
        this.say = say;
        server = HttpServer.create(address, 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", this::serve);
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    /** An exception closes the client's connection, so an answer that broke off upstream does not look whole. */
    private void serve(HttpExchange exchange) throws IOException {
        long sentMs = nowMs();
        byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            refuse(exchange, 413, "The request is larger than the recorder's limit of 16 MiB.");
            return;
        }
        HttpResponse<InputStream> response;
        try {
            response = client.send(forwarded(exchange, body), HttpResponse.BodyHandlers.ofInputStream());
        } catch (IOException | IllegalArgumentException | InterruptedException e) {
            refuse(
                    exchange,
                    502,
                    "The recorder cannot reach the server (" + e.getClass().getSimpleName() + "). Check its --url.");
            return;
        }
        response.headers().map().forEach((name, values) -> {
            if (!NOT_PASSED.matcher(name).matches()) {
                exchange.getResponseHeaders().put(name, values);
            }
        });
        AnswerReader answer = new AnswerReader(Integer.MAX_VALUE / 4, false);
        answer.onStatus(response.statusCode());
        exchange.sendResponseHeaders(
                response.statusCode(),
                exchange.getRequestMethod().equals("HEAD") || response.statusCode() == 204 ? -1 : 0);
        boolean generation = exchange.getRequestMethod().equals("POST")
                && exchange.getRequestURI().getPath().matches(".*/(completions|responses)/?");
        // A client may send its next turn as soon as it has read the last event, so the end is timed before that is
        // passed on.
        long endedMs = sentMs;
        try (InputStream in = response.body()) {
            byte[] buffer = new byte[1 << 14];
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                endedMs = nowMs();
                answer.onBody(buffer, 0, read, 0);
                if (generation && answer.satisfied()) {
                    generation = false;
                    record(exchange, body, answer, sentMs, endedMs);
                }
                exchange.getResponseBody().write(buffer, 0, read);
                exchange.getResponseBody().flush();
            }
        } finally {
            if (generation) {
                record(exchange, body, answer, sentMs, endedMs);
            }
        }
        exchange.close();
    }

    private HttpRequest forwarded(HttpExchange exchange, byte[] body) {
        String base = requireNonNullElse(upstream.getRawPath(), "").replaceFirst("/+$", "");
        String path = exchange.getRequestURI().getRawPath();
        // A client's base ends in /v1, and so may the server's URL, or in another version.
        String joined = path.startsWith(base + "/")
                ? path
                : base + (base.matches(".*/v\\d[^/]*(/openai)?") ? path.replaceFirst("^/v1(?=/)", "") : path);
        String query = Stream.of(
                        upstream.getRawQuery(), exchange.getRequestURI().getRawQuery())
                .filter(Objects::nonNull)
                .collect(joining("&"));
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(upstream.getScheme() + "://"
                        + upstream.getRawAuthority() + joined + (query.isEmpty() ? "" : "?" + query)))
                .method(
                        exchange.getRequestMethod(),
                        body.length == 0
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(body));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (!NOT_PASSED.matcher(name).matches()) {
                values.forEach(value -> request.header(name, value));
            }
        });
        return request.build();
    }

    private void record(HttpExchange exchange, byte[] body, AnswerReader answer, long sentMs, long endedMs) {
        answer.finish(0, null);
        if (answer.status() / 100 != 2
                || !(Json.parsed(new String(body, UTF_8)).orElse(null) instanceof ObjectNode fields)) {
            say.accept("A request was not recorded: "
                    + (answer.status() / 100 != 2
                            ? "the server answered HTTP " + answer.status() + "."
                            : "its body is not a JSON object."));
            return;
        }
        List<String> credentials = exchange.getRequestHeaders().entrySet().stream()
                .filter(header -> RequestHead.mayHoldSecret(header.getKey()))
                .flatMap(header -> header.getValue().stream())
                .map(value -> value.substring(value.lastIndexOf(' ') + 1))
                .filter(value -> value.length() >= SHORTEST_CREDENTIAL)
                .toList();
        int tokens = answer.transcript().count().tokens();
        try {
            recording.add(new Recording.Exchange(
                    fields, credentials, sentMs, endedMs, tokens > 0 ? Integer.valueOf(tokens) : null));
        } catch (IOException e) {
            say.accept("A request was not recorded: " + e.getMessage());
        }
    }

    private void refuse(HttpExchange exchange, int status, String message) throws IOException {
        say.accept(message);
        byte[] body = Json.MAPPER.writeValueAsBytes(Map.of("error", Map.of("message", message)));
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private long nowMs() {
        return (System.nanoTime() - startNs) / 1_000_000;
    }

    @Override
    public void close() {
        server.stop(0);
        client.shutdownNow();
    }
}
