package dev.paceproof.load.stream;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.dialects.spi.ErrorText;
import dev.paceproof.load.http.ResponseListener;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the response to one generation request. It has no clock: times come with the bytes. The body's first byte, and
 * not a header, says whether it is a stream or one JSON object.
 */
public final class AnswerReader implements ResponseListener {
    static final int MAX_EVENT_BYTES = 16 << 20;
    private static final int MAX_ERROR_BYTES = 16 << 10;
    private static final Set<String> FAILING_REASONS = Set.of("abort", "aborted", "error", "cancelled", "canceled");

    private enum Body {
        UNKNOWN,
        STREAM,
        OBJECT,
        REFUSAL
    }

    private final Transcript transcript;
    private final boolean withChoices;
    private final Event event = new Event();
    private final EventScanner scanner;
    private final EventStream stream = new EventStream(this);
    private final Bytes whole = new Bytes();
    private Body body = Body.UNKNOWN;
    private int status;
    private long sentNs;
    private long latestNs;
    private boolean anyEvent;
    private boolean done;
    private @Nullable String error;

    /** @param withChoices whether to keep log-probabilities */
    public AnswerReader(int maxTokens, boolean withChoices) {
        this.transcript = new Transcript(maxTokens);
        this.withChoices = withChoices;
        this.scanner = new EventScanner(event, withChoices);
    }

    @Override
    public void onSent(long nowNs) {
        sentNs = nowNs;
    }

    @Override
    public void onStatus(int status) {
        this.status = status;
        if (status / 100 != 2) {
            body = Body.REFUSAL;
        }
    }

    /** The query is left out, since it may hold a key. */
    @Override
    public void onRedirect(String location) {
        fail("HTTP " + status + ": the server points to " + location.split("[?#]", 2)[0].replaceFirst("//[^/]*@", "//")
                + "; a redirect would be timed with the answer, so give that address as the URL");
    }

    @Override
    public void onBody(byte[] bytes, int start, int to, long nowNs) {
        if (satisfied()) {
            return;
        }
        latestNs = nowNs;
        int from = body == Body.UNKNOWN ? sniff(bytes, start, to) : start;
        if (body == Body.STREAM) {
            stream.feed(bytes, from, to);
        } else if (body == Body.REFUSAL) {
            whole.append(bytes, from, Math.min(to, from + MAX_ERROR_BYTES - whole.size));
            if (whole.size == MAX_ERROR_BYTES) {
                refused();
            }
        } else if (whole.size + to - from > MAX_EVENT_BYTES) {
            fail("the answer is larger than " + (MAX_EVENT_BYTES >> 20) + " MiB");
        } else {
            whole.append(bytes, from, to);
        }
    }

    /** Passes over white space and a byte order mark. */
    private int sniff(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] > ' ') {
                body = bytes[at] == '{' ? Body.OBJECT : Body.STREAM;
                return at;
            }
        }
        return to;
    }

    @Override
    public boolean satisfied() {
        return done || error != null;
    }

    /** Call once, when the response has ended or broken off. */
    public void finish(long nowNs, @Nullable IOException failure) {
        if (!satisfied()) {
            if (failure == null) {
                endOfBody(nowNs);
            } else if (body == Body.REFUSAL) {
                refused();
            } else {
                fail(requireNonNullElse(failure.getMessage(), "the connection failed"));
            }
            latestNs = nowNs;
        }
        String reason = transcript.finishReason();
        if (reason != null && FAILING_REASONS.contains(reason)) {
            fail("the server gave up, with finish reason " + reason);
        } else if (!anyEvent) {
            fail("the response holds no answer");
        } else if (reason == null && !((done || body == Body.OBJECT) && transcript.reachedFullLength())) {
            fail("the answer ended with no finish reason");
        }
    }

    private void endOfBody(long nowNs) {
        if (body == Body.REFUSAL) {
            refused();
        } else if (body == Body.STREAM) {
            stream.finish();
        } else if (body == Body.OBJECT) {
            latestNs = nowNs;
            if (!event(whole.array, 0, whole.size)) {
                fail("the answer is not a valid JSON object");
            }
        }
    }

    private void refused() {
        String message = ErrorText.inBody(whole.toString());
        fail("HTTP " + status + (message.isBlank() ? "" : ": " + message));
    }

    /** False when the bytes are not a JSON object. */
    boolean event(byte[] bytes, int from, int to) {
        if (!scanner.scan(bytes, from, to) && !EventTree.read(bytes, from, to, event, withChoices)) {
            return false;
        }
        take();
        return true;
    }

    /**
     * Takes an event that starts here, is like the last one, and has a blank line after it. That spares a search for the end of its
     * line. It gives the position after the blank line, or {@link EventPattern#MISMATCH} where it took nothing.
     */
    int repeatedEvent(byte[] bytes, int from, int to) {
        int end = scanner.scanRepeat(bytes, from, to);
        if (end == EventPattern.MISMATCH || to - end < 2 || bytes[end] != '\n' || bytes[end + 1] != '\n') {
            return EventPattern.MISMATCH;
        }
        take();
        return end + 2;
    }

    private void take() {
        anyEvent = true;
        if (event.error != null) {
            serverError(event.error);
        } else if (!transcript.add(event, (latestNs - sentNs) / 1000)) {
            fail("the answer ran far past its length limit");
        }
    }

    void done() {
        done = true;
    }

    void serverError(String message) {
        fail("the server reported an error: " + message);
    }

    /** The first failure stands. */
    public void fail(String message) {
        if (error == null) {
            error = message;
        }
    }

    /** As the server worded it, for {@link ErrorText#tidy}. Null so long as nothing has failed. */
    public @Nullable String error() {
        return error;
    }

    /** 0 until the head has arrived. */
    public int status() {
        return status;
    }

    /** When the answer ended, which can be before the response did. */
    public long endedNs() {
        return latestNs;
    }

    /** Roughly what it holds in memory. */
    public long weightBytes() {
        return transcript.weightBytes() + whole.array.length + stream.weightBytes();
    }

    public Transcript transcript() {
        return transcript;
    }
}
