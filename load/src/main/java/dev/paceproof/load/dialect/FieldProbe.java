package dev.paceproof.load.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.spi.EngineDialect;
import dev.paceproof.dialects.spi.Wishes;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Prompt;
import dev.paceproof.evidence.spec.RequestOptions;
import dev.paceproof.load.http.ResponseListener;
import dev.paceproof.load.http.Server;
import dev.paceproof.load.stream.AnswerReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns, with requests for one token, which optional fields a server refuses. A lenient server gets one
 * request. A field is noted as refused once a refusal has named it, or a request without it has been accepted.
 */
final class FieldProbe {
    private static final String LOGPROBS = "logprobs";

    private static final int MOST_BYTES = 64 * 1024;

    private final Server server;
    private final Capabilities assumed;
    private final RequestOptions options;
    private final Duration timeout;
    /** In the order to suspect them when a refusal names none. */
    private final List<String> optional =
            new ArrayList<>(List.of(LOGPROBS, RequestEncoder.IGNORE_EOS, RequestEncoder.STREAM_OPTIONS));

    FieldProbe(Server server, EngineDialect dialect, String model, RequestOptions given, Duration timeout) {
        this.server = server;
        this.assumed = new Capabilities(dialect.name(), null, model, null, false, false, true, false, dialect.traits());
        if (dialect.takesCacheSalt(given.api())) {
            optional.add(RequestEncoder.CACHE_SALT);
        }
        // Later phases may fix the length even if the first does not.
        this.options = new RequestOptions(
                given.api(),
                given.path(),
                given.stream(),
                given.temperature(),
                given.topP(),
                given.topK(),
                true,
                given.headers(),
                given.extraBody());
        this.timeout = timeout;
    }

    boolean findsLogprobs() throws InterruptedException {
        Set<String> dropped = new HashSet<>();
        List<String> guesses = new ArrayList<>();
        AnswerReader answer = send(dropped);
        while (refused(answer)) {
            String complaint = requireNonNullElse(answer.error(), "");
            Optional<String> named = Stream.concat(optional.stream(), Stream.of(RequestEncoder.MAX_TOKENS))
                    .filter(field -> !dropped.contains(field) && blames(complaint, field))
                    .findFirst();
            Optional<String> suspect = named.or(() ->
                    optional.stream().filter(field -> !dropped.contains(field)).findFirst());
            if (suspect.isEmpty()) {
                // Later requests then show the refusal that still stands, and not one that Paceproof could have
                // avoided.
                dropped.stream().filter(field -> !guesses.contains(field)).forEach(server::noteRefused);
                return false;
            }
            dropped.add(suspect.get());
            if (named.isEmpty()) {
                guesses.add(suspect.get());
            }
            answer = send(dropped);
        }
        // The last guess made the difference, but the earlier ones may have been innocent.
        for (String guess : guesses.subList(0, Math.max(0, guesses.size() - 1))) {
            dropped.remove(guess);
            AnswerReader retry = send(dropped);
            if (refused(retry)) {
                dropped.add(guess);
            } else {
                answer = retry;
            }
        }
        if (answer.status() / 100 == 2) {
            dropped.forEach(server::noteRefused);
        }
        return answer.transcript().choices() != null;
    }

    private static boolean blames(String complaint, String field) {
        return complaint.contains(field)
                && (!field.equals(RequestEncoder.MAX_TOKENS) || complaint.contains("max_completion_tokens"));
    }

    private static boolean refused(AnswerReader answer) {
        return answer.status() == 400 || answer.status() == 422 || answer.status() == 501;
    }

    private AnswerReader send(Set<String> dropped) throws InterruptedException {
        Wishes wishes = new Wishes(false, false, dropped.contains(LOGPROBS) ? 0 : 1);
        byte[] request =
                new RequestEncoder(server, assumed, options, wishes, dropped::contains).encode(Prompt.of("Hi"), 1);
        FirstToken listener = new FirstToken();
        IOException failure = null;
        try {
            server.exchange(request, listener, timeout);
        } catch (IOException e) {
            failure = e;
        }
        return listener.finish(failure);
    }

    /** Hangs up after the first text, since the server may ignore the length limit. */
    private static final class FirstToken implements ResponseListener {
        private final AnswerReader answer = new AnswerReader(1, true);
        private long bytesRead;
        private boolean finished;

        @Override
        public synchronized void onStatus(int status) {
            if (!finished) {
                answer.onStatus(status);
            }
        }

        @Override
        public synchronized void onBody(byte[] bytes, int from, int to, long nowNs) {
            if (!finished) {
                bytesRead += to - from;
                answer.onBody(bytes, from, to, nowNs);
            }
        }

        @Override
        public synchronized boolean satisfied() {
            return answer.satisfied() || answer.transcript().hasText() || bytesRead > MOST_BYTES;
        }

        // Synchronized because after a time-out the loop may still be reading.
        synchronized AnswerReader finish(@Nullable IOException failure) {
            finished = true;
            answer.finish(0, failure);
            return answer;
        }
    }
}
