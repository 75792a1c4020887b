package dev.paceproof.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import tools.jackson.databind.JsonNode;

/** A server that answers every generation request with "one two three four", and counts as a test tells it to. It refuses a body with an {@code api_key}, and quotes the key. */
final class ScriptedChat implements AutoCloseable {
    record Seen(String path, Map<String, List<String>> headers, JsonNode body) {}

    final List<Seen> seen = new CopyOnWriteArrayList<>();

    /** How far each request moves each of its Prometheus counters. */
    final Map<String, Integer> countersOfARequest = new ConcurrentHashMap<>();

    private final HttpServer server;

    /** @param usage the usage object for a prompt */
    ScriptedChat(Function<String, Map<String, Object>> usage, String firstWord) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange, usage, firstWord);
            }
        });
        server.start();
    }

    private void answer(HttpExchange exchange, Function<String, Map<String, Object>> usage, String firstWord)
            throws IOException {
        String path = exchange.getRequestURI().getPath();
        JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
        if (path.equals("/metrics") && !countersOfARequest.isEmpty()) {
            exchange.sendResponseHeaders(200, 0);
            for (Map.Entry<String, Integer> counter : countersOfARequest.entrySet()) {
                exchange.getResponseBody()
                        .write((counter.getKey() + " " + counter.getValue() * seen.size() + "\n").getBytes(UTF_8));
            }
            return;
        }
        if (!path.endsWith("completions")) {
            exchange.sendResponseHeaders(404, -1);
            return;
        }
        seen.add(new Seen(path, Map.copyOf(exchange.getRequestHeaders()), body));
        if (body.has("api_key")) {
            byte[] refusal = Json.MAPPER.writeValueAsBytes(
                    Map.of("error", "I do not know " + body.get("api_key").asString()));
            exchange.sendResponseHeaders(401, refusal.length);
            exchange.getResponseBody().write(refusal);
            return;
        }
        boolean chat = body.has("messages");
        List<Object> events = new ArrayList<>();
        for (String word : List.of(firstWord, " two", " three", " four")) {
            events.add(Map.of(
                    "choices", List.of(chat ? Map.of("delta", Map.of("content", word)) : Map.of("text", word))));
        }
        events.add(Map.of("choices", List.of(Map.of("finish_reason", "length"))));
        events.add(Map.of(
                "choices",
                List.of(),
                "usage",
                usage.apply(body.at(chat ? "/messages/0/content" : "/prompt").asString())));
        byte[] stream = events.stream()
                .map(Json.MAPPER::writeValueAsString)
                .collect(joining("\n\ndata: ", "data: ", "\n\ndata: [DONE]\n\n"))
                .getBytes(UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, stream.length);
        exchange.getResponseBody().write(stream);
    }

    static ScriptedChat counting(ToIntFunction<String> promptTokens) throws IOException {
        return new ScriptedChat(
                prompt -> Map.of("prompt_tokens", promptTokens.applyAsInt(prompt), "completion_tokens", 4), "one");
    }

    static int words(String prompt) {
        return prompt.split(" ", -1).length;
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
