package dev.paceproof.simulator;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Talks to a simulator over HTTP. Bodies are written with single quotes. */
record Client(URI url, Runnable stop) implements AutoCloseable {
    static final JsonMapper JSON = new JsonMapper();
    private static final String CHAT = "/v1/chat/completions";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** A simulator with no delays. */
    static Client instant(String flags) {
        return paced("--ttft-ms 0 --token-ms 0 " + flags);
    }

    static Client paced(String flags) {
        Simulator simulator = Simulator.start(flags.strip().split(" "));
        return new Client(simulator.url(), simulator::close);
    }

    static String chatBody(String fields) {
        return "{'messages':[{'role':'user','content':'Tell me a story'}],'temperature':0," + fields + "}";
    }

    static List<Integer> ids(JsonNode array) {
        return array.valueStream().map(JsonNode::asInt).toList();
    }

    static List<String> data(String stream) {
        return stream.lines()
                .filter(line -> !line.isEmpty())
                .map(line -> line.substring("data: ".length()))
                .toList();
    }

    static String textOf(List<JsonNode> events) {
        return joined(events, "/content");
    }

    /** What the deltas hold at this path, end to end. */
    static String joined(List<JsonNode> events, String path) {
        return events.stream()
                .map(event -> event.at("/choices/0/delta" + path).stringValue(""))
                .map(text -> requireNonNullElse(text, ""))
                .collect(joining());
    }

    HttpResponse<String> get(String path, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve(path));
        return HTTP.send((headers.length == 0 ? request : request.headers(headers)).build(), BodyHandlers.ofString());
    }

    HttpResponse<String> send(String path, String body) throws Exception {
        return HTTP.send(request(path, body), BodyHandlers.ofString());
    }

    JsonNode post(String path, String body) throws Exception {
        HttpResponse<String> response = send(path, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JSON.readTree(response.body());
    }

    HttpResponse<String> sendChat(String fields) throws Exception {
        return send(CHAT, chatBody(fields));
    }

    CompletableFuture<HttpResponse<String>> chatLater(String fields) {
        return HTTP.sendAsync(request(CHAT, chatBody(fields)), BodyHandlers.ofString());
    }

    /** Returns once the headers have come. */
    Stream<String> openStream(String fields) throws Exception {
        return HTTP.send(request(CHAT, chatBody("'stream':true," + fields)), BodyHandlers.ofLines())
                .body();
    }

    JsonNode chat(String fields) throws Exception {
        return post(CHAT, chatBody(fields));
    }

    String answer(String fields) throws Exception {
        return chat(fields).at("/choices/0/message/content").asString();
    }

    /** The events of a chat stream that ended properly. */
    List<JsonNode> stream(String fields) throws Exception {
        List<String> data = data(sendChat("'stream':true," + fields).body());
        assertThat(data).endsWith("[DONE]");
        return data.subList(0, data.size() - 1).stream().map(JSON::readTree).toList();
    }

    double metric(String name) throws Exception {
        return get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }

    private HttpRequest request(String path, String body) {
        return HttpRequest.newBuilder(url.resolve(path))
                .POST(BodyPublishers.ofString(body.replace('\'', '"')))
                .build();
    }

    @Override
    public void close() {
        stop.run();
    }
}
