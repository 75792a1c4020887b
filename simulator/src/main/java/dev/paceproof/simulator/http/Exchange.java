package dev.paceproof.simulator.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.paceproof.simulator.serving.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** One request and its reply, which is either a whole body or a stream of events. */
public final class Exchange {
    private static final int LARGEST_BODY_BYTES = 16 << 20;

    private final HttpExchange http;
    private final long arrivalNanos = System.nanoTime();
    private boolean streaming;

    Exchange(HttpExchange http) {
        this.http = http;
    }

    public long arrivalNanos() {
        return arrivalNanos;
    }

    public String method() {
        return http.getRequestMethod();
    }

    public String path() {
        return http.getRequestURI().getPath();
    }

    public boolean bears(String key) {
        return ("Bearer " + key).equals(http.getRequestHeaders().getFirst("Authorization"));
    }

    /** Reads the body; call it once. */
    public Fields body() throws IOException {
        byte[] body = http.getRequestBody().readNBytes(LARGEST_BODY_BYTES + 1);
        if (body.length > LARGEST_BODY_BYTES) {
            throw new Refusal(413, "the body is larger than 16 MiB");
        }
        return Fields.parse(body);
    }

    public void reply(Json body) throws IOException {
        reply(200, body);
    }

    public void reply(int status, Json body) throws IOException {
        var bytes = new ByteArrayOutputStream();
        body.writeTo(bytes);
        send(status, "application/json", bytes.toByteArray());
    }

    public void replyText(String text) throws IOException {
        send(200, "text/plain; charset=utf-8", text.getBytes(UTF_8));
    }

    public void beginStream() throws IOException {
        http.getResponseHeaders().set("Content-Type", "text/event-stream");
        http.sendResponseHeaders(200, 0);
        http.getResponseBody().flush();
        streaming = true;
    }

    public boolean isStreaming() {
        return streaming;
    }

    public void event(Json data) throws IOException {
        var bytes = new ByteArrayOutputStream(512);
        data.writeTo(bytes);
        event(bytes.toByteArray());
    }

    public void done() throws IOException {
        event("[DONE]".getBytes(UTF_8));
    }

    private void event(byte[] data) throws IOException {
        OutputStream out = http.getResponseBody();
        out.write("data: ".getBytes(UTF_8));
        out.write(data);
        out.write("\n\n".getBytes(UTF_8));
        out.flush();
    }

    private void send(int status, String type, byte[] body) throws IOException {
        boolean bodiless = body.length == 0 || method().equals("HEAD");
        http.getResponseHeaders().set("Content-Type", type);
        http.sendResponseHeaders(status, bodiless ? -1 : body.length);
        if (!bodiless) {
            http.getResponseBody().write(body);
        }
    }
}
