package dev.paceproof.server.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.Slice;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.input.Value;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** One request. */
public record Call(Context context, Access access) {
    public static final int MAX_JSON_BYTES = 64 << 10;
    public static final int DEFAULT_PAGE = 50;
    public static final int LARGEST_PAGE = 200;
    private static final Duration LONGEST_BODY = Duration.ofMinutes(1);
    private static final Duration LONGEST_UPLOAD = Duration.ofMinutes(30);

    public String id() {
        return context.pathParam("id");
    }

    public Slice.Request page() {
        return new Slice.Request(number("offset", 0, 0, 100_000_000), number("limit", DEFAULT_PAGE, 1, LARGEST_PAGE));
    }

    /** For a page with several lists, each of which has its own offset. */
    public Slice.Request page(String parameter, int limit) {
        return new Slice.Request(number(parameter, 0, 0, 100_000_000), limit);
    }

    private int number(String parameter, int usual, int least, int most) {
        String text = context.queryParam(parameter);
        try {
            return text == null ? usual : Value.ofFlag(parameter, text).integer(least, most);
        } catch (InputException e) {
            throw new Refusal(Refusal.Code.BAD_REQUEST, requireNonNull(e.getMessage()));
        }
    }

    public interface FileUse<T> {
        T apply(Path file) throws IOException, InterruptedException;
    }

    /** For an operator's upload, which lies in a file for as long as it is used. */
    public <T> T withArchive(Home home, FileUse<T> use) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(home)) {
            return use.apply(save(scratch.root().resolve("body"), Archives.MOST_BYTES, true));
        }
    }

    /** Gives the file. Senders who are not yet known share a few places, so that they can never crowd out one who is. */
    public Path save(Path file, int limitBytes, boolean vouched) throws IOException {
        requireWithin(context.req().getContentLengthLong(), limitBytes);
        Semaphore places = access.uploads(vouched);
        if (!places.tryAcquire()) {
            throw new Refusal(Refusal.Code.TOO_MANY_REQUESTS, "Too many uploads are under way. Wait a moment.");
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            copy(out, limitBytes, vouched ? LONGEST_UPLOAD : LONGEST_BODY);
            return file;
        } finally {
            places.release();
        }
    }

    private void copy(OutputStream out, int limitBytes, Duration longest) throws IOException {
        requireWithin(context.req().getContentLengthLong(), limitBytes);
        long startNs = System.nanoTime();
        byte[] buffer = new byte[16 << 10];
        long total = 0;
        for (int read = read(buffer); read >= 0; read = read(buffer)) {
            total += read;
            requireWithin(total, limitBytes);
            if (System.nanoTime() - startNs > longest.toNanos()) {
                throw new Refusal(
                        Refusal.Code.BAD_REQUEST,
                        "The request took more than " + Format.duration(longest.toMillis()) + " to arrive.");
            }
            out.write(buffer, 0, read);
        }
    }

    /** A sender that hangs up or falls silent is no fault of the server's. */
    private int read(byte[] buffer) {
        try {
            return context.req().getInputStream().read(buffer);
        } catch (IOException e) {
            throw new Refusal(Refusal.Code.BAD_REQUEST, "The request's body broke off.");
        }
    }

    private static void requireWithin(long bytes, int limit) {
        if (bytes > limit) {
            throw new Refusal(
                    Refusal.Code.TOO_LARGE,
                    "The request is larger than the limit of " + Format.count((long) limit) + " bytes.");
        }
    }

    /** The address at which the caller reached this server, for the commands that a page prints. */
    public String serverUrl() {
        return ("https".equals(context.header("X-Forwarded-Proto")) ? "https" : "http") + "://"
                + Stream.of("X-Forwarded-Host", "Host")
                        .flatMap(name -> Stream.ofNullable(context.header(name)))
                        .filter(host -> host.matches("(\\w[\\w.-]{0,252}|\\[[\\p{XDigit}:]{2,45}])(:\\d{1,5})?"))
                        .findFirst()
                        .orElse("127.0.0.1:" + context.req().getLocalPort());
    }

    public <T> T json(Class<T> type) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        copy(body, MAX_JSON_BYTES, LONGEST_BODY);
        try {
            return Json.MAPPER.treeToValue(
                    Json.MAPPER.readTree(body.toByteArray()).asObject(), type);
        } catch (JacksonException e) {
            throw new Refusal(
                    Refusal.Code.BAD_REQUEST, "The body is not the JSON object that /openapi.json describes.");
        }
    }

    public boolean byOperator() {
        return access.isOperator(context);
    }

    /** Empty where the query lacks it. */
    public String parameter(String name) {
        return requireNonNullElse(context.queryParam(name), "").strip();
    }
}
