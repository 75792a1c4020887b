package dev.paceproof.testing.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback, in this process, that gives its answers in order and then repeats the last. */
public final class ScriptedServer implements AutoCloseable {
    private final HttpServer server;
    private final List<String> requests = new CopyOnWriteArrayList<>();

    public ScriptedServer(HttpHandler... answers) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            answers[Math.min(requests.size(), answers.length) - 1].handle(exchange);
        });
        server.start();
    }

    public static HttpHandler json(int status, String body) {
        return answer(status, "application/json", body);
    }

    public static HttpHandler page(int status) {
        return answer(status, "text/html", "<html>Welcome</html>");
    }

    /** Promises more than it sends, and hangs up. */
    public static HttpHandler cutShort() {
        return exchange -> {
            exchange.sendResponseHeaders(200, 1000);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
            throw new IOException("The server closes the connection of a handler that throws");
        };
    }

    /** Hangs up before it has sent anything. */
    public static HttpHandler hangUp() {
        return _ -> {
            throw new IOException("The server closes the connection of a handler that throws");
        };
    }

    private static HttpHandler answer(int status, String type, String body) {
        return exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", type);
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        };
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Each as its method, path and query. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
