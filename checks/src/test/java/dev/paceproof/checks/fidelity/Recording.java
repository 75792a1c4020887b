package dev.paceproof.checks.fidelity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.load.http.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A server that gives a real engine's recorded replies. To record again, set a variable to the engine's URL: for the
 * recording {@code vllm-scoring}, it is RECORD_VLLM_SCORING.
 */
final class Recording implements AutoCloseable {
    /** A stream is kept as one string. */
    private record Call(String path, JsonNode request, JsonNode reply) {}

    private final Path file;
    private final String real;
    private final List<Call> calls = new ArrayList<>();
    private final HttpServer replay;
    final Server server;

    Recording(String name) throws IOException {
        file = Path.of("src/test/resources", name + ".jsonl");
        real = System.getenv("RECORD_" + name.toUpperCase(Locale.ROOT).replace('-', '_'));
        if (real == null) {
            Files.readAllLines(file).forEach(line -> calls.add(Json.MAPPER.readValue(line, Call.class)));
        }
        replay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        replay.createContext("/", this::serve);
        replay.start();
        server = Server.at(URI.create("http://127.0.0.1:" + replay.getAddress().getPort()), new TreeMap<>());
    }

    private void serve(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        ObjectNode request = (ObjectNode) Json.MAPPER.readTree(exchange.getRequestBody());
        request.remove("cache_salt");
        Predicate<Call> same =
                call -> call.path().equals(path) && call.request().equals(request);
        if (real != null && calls.stream().noneMatch(same)) {
            String reply = ask(path, request);
            calls.add(new Call(path, request, Json.parsed(reply).orElse(Json.MAPPER.stringNode(reply))));
        }
        Optional<JsonNode> known = calls.stream().filter(same).findFirst().map(Call::reply);
        byte[] body = known.map(reply -> reply.stringValueOpt().orElseGet(reply::toString))
                .orElse("not recorded: " + request)
                .getBytes(UTF_8);
        exchange.sendResponseHeaders(known.isPresent() ? 200 : 404, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private String ask(String path, JsonNode request) throws IOException {
        try (HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return client.send(
                            HttpRequest.newBuilder(URI.create(real + path))
                                    .header("Content-Type", "application/json")
                                    .POST(HttpRequest.BodyPublishers.ofString(request.toString()))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        replay.stop(0);
        if (real != null) {
            Files.write(
                    file, calls.stream().map(Json.MAPPER::writeValueAsString).toList());
        }
    }
}
