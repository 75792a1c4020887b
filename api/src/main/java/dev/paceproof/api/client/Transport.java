package dev.paceproof.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Archives;
import java.io.IOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;

/**
 * Sends requests to one server, and decides whose fault a failure is.
 *
 * <p>A refusal is the caller's, and so is an address at which nothing listens, or something other than Paceproof: each
 * is an {@link InputException}. Everything else is a {@link ServerFailure}. Once the address has answered properly it
 * is known to be right, so silence from then on is the server's failure too.
 */
final class Transport {
    /** A server that is being restarted loses nothing, so it is waited for. */
    private static final int TRIES_WHILE_AWAY = 600;

    /** A server that is there and fails is likely to go on failing. */
    private static final int TRIES_WHILE_FAILING = 3;

    private static final Set<Integer> AWAY_STATUSES = Set.of(429, 502, 503, 504);

    /** @param patient whether it is safe to send twice, and worth waiting for a server that is away */
    record Request(
            String method, String path, HttpRequest.BodyPublisher body, Map<String, String> headers, boolean patient) {}

    private record Failure(RuntimeException exception, int maxTries) {}

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final String url;
    private final String token;
    private final Duration pause;
    private volatile boolean hasAnswered;

    Transport(String url, String token, Duration pause) {
        this.url = url;
        this.token = token;
        this.pause = pause;
    }

    /** Gives the body of a 200. */
    byte[] send(Request request) throws InterruptedException {
        HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(url + request.path()))
                .timeout(Duration.ofMinutes(30))
                .method(request.method(), request.body());
        request.headers().forEach(builder::header);
        if (!token.isEmpty()) {
            builder.header("Authorization", "Bearer " + token);
        }
        for (int tries = 1; ; tries++) {
            Failure failure;
            try {
                HttpResponse<byte[]> answer = http.send(
                        builder.build(),
                        HttpResponse.BodyHandlers.limiting(
                                HttpResponse.BodyHandlers.ofByteArray(), Archives.MOST_BYTES));
                if (answer.statusCode() == 200 && !isWebPage(answer)) {
                    hasAnswered = true;
                    return answer.body();
                }
                failure = failure(answer);
            } catch (IOException e) {
                failure = failure(e);
            }
            if (!request.patient() || tries >= failure.maxTries()) {
                throw failure.exception();
            }
            Thread.sleep(pause);
        }
    }

    /** No route gives one, and many a web site gives one for any path. */
    private static boolean isWebPage(HttpResponse<?> answer) {
        return answer.headers().firstValue("Content-Type").orElse("").startsWith("text/html");
    }

    private Failure failure(HttpResponse<byte[]> answer) {
        int status = answer.statusCode();
        Optional<String> sentence = Json.parsed(new String(answer.body(), UTF_8))
                .flatMap(problem -> problem.path("message").stringValueOpt());
        String what = address() + " answered " + (status == 200 ? "with a web page" : "HTTP " + status) + ".";
        int maxTries = AWAY_STATUSES.contains(status) ? TRIES_WHILE_AWAY : status >= 500 ? TRIES_WHILE_FAILING : 1;
        if (status < 500 && sentence.isPresent()) {
            return new Failure(new InputException(sentence.get()), maxTries);
        }
        // A proxy refuses in words of its own, as when a body is too large for it.
        if (status < 500 && (status >= 400 || !hasAnswered)) {
            return new Failure(new InputException(what + " Is it a Paceproof server?"), maxTries);
        }
        return new Failure(
                new ServerFailure(what + " " + sentence.orElse("Try again, or tell its operator.")), maxTries);
    }

    private Failure failure(IOException cause) {
        boolean unreached = cause instanceof ConnectException
                || cause instanceof HttpConnectTimeoutException
                || cause instanceof SSLHandshakeException
                || cause instanceof ProtocolException;
        if (unreached && !hasAnswered) {
            return new Failure(
                    new InputException(
                            "No server answers at " + address()
                                    + ". Start `paceproof serve`, or name another with --server.",
                            cause),
                    1);
        }
        return new Failure(
                new ServerFailure(
                        address() + (unreached ? " has stopped answering." : " broke off its answer.")
                                + " Try again, or tell its operator.",
                        cause),
                TRIES_WHILE_AWAY);
    }

    ServerFailure wrongAnswer(String why) {
        return new ServerFailure(
                address() + " gave an answer that its route does not promise: " + why + ". Tell its operator.");
    }

    private String address() {
        return Secrets.maskText(url);
    }
}
