package dev.paceproof.load.http;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/1.1 response framing. It stands in for Netty's codec, which makes objects for every chunk, and so for every
 * token; a property test holds the two to the same result.
 */
final class ResponseDecoder {
    /** For all the heads of a response together, and again for each chunk's extensions and for the trailers. */
    static final int MAX_HEAD_BYTES = 64 * 1024;

    private static final int USUAL_SIZE_DIGITS = 4;

    private enum State {
        HEAD,
        FIXED,
        UNTIL_CLOSE,
        CHUNK_SIZE,
        CHUNK_EXTENSION,
        CHUNK_DATA,
        CHUNK_END,
        TRAILERS,
        COMPLETE
    }

    private final ResponseHead head = new ResponseHead();
    private @Nullable ResponseListener listener;
    private State state = State.COMPLETE;
    private byte[] line = new byte[128];
    private int lineSize;
    private int overheadBytes;
    private long remaining;
    private int sizeDigits;

    void expect(ResponseListener next) {
        listener = next;
        state = State.HEAD;
        head.clear();
        lineSize = 0;
        overheadBytes = 0;
    }

    boolean complete() {
        return state == State.COMPLETE;
    }

    boolean endsByClosing() {
        return state == State.UNTIL_CLOSE;
    }

    boolean keepsAlive() {
        return head.keepAlive;
    }

    void feed(byte[] bytes, int from, int to, long nowNs) throws ProtocolException {
        ResponseListener receiver = requireNonNull(listener);
        int at = from;
        while (at < to) {
            switch (state) {
                case HEAD, TRAILERS -> at = line(bytes, at, to, receiver);
                case CHUNK_SIZE ->
                    at = chunkSize(bytes, sizeDigits == 0 ? wholeChunks(bytes, at, to, nowNs, receiver) : at, to);
                case CHUNK_EXTENSION -> extension(bytes[at++]);
                case CHUNK_END -> chunkEnd(bytes[at++]);
                case CHUNK_DATA, FIXED, UNTIL_CLOSE -> at = body(bytes, at, to, nowNs, receiver);
                case COMPLETE -> {
                    // Stray bytes would be taken for the start of the next response.
                    head.keepAlive = false;
                    at = to;
                }
            }
        }
        receiver.afterRead();
    }

    /** Hands over the chunks that lie whole in these bytes with the usual framing, and gives the position after them. */
    private static int wholeChunks(byte[] bytes, int from, int to, long nowNs, ResponseListener receiver) {
        for (int start = from; ; ) {
            int at = start;
            int size = 0;
            for (; at < to && at - start < USUAL_SIZE_DIGITS && HexFormat.isHexDigit(bytes[at]); at++) {
                size = size << 4 | HexFormat.fromHexDigit(bytes[at]);
            }
            int end = at + 2 + size;
            if (size == 0
                    || end + 2 > to
                    || bytes[at] != '\r'
                    || bytes[at + 1] != '\n'
                    || bytes[end] != '\r'
                    || bytes[end + 1] != '\n') {
                return start;
            }
            receiver.onBody(bytes, at + 2, end, nowNs);
            start = end + 2;
        }
    }

    private int body(byte[] bytes, int from, int to, long nowNs, ResponseListener receiver) {
        int size = (int) Math.min(remaining, to - from);
        receiver.onBody(bytes, from, from + size, nowNs);
        remaining -= size;
        if (remaining == 0) {
            state = state == State.FIXED ? State.COMPLETE : State.CHUNK_END;
        }
        return from + size;
    }

    private int line(byte[] bytes, int from, int to, ResponseListener receiver) throws ProtocolException {
        int end = from;
        while (end < to && bytes[end] != '\n') {
            end++;
        }
        int size = end - from;
        spend(end < to ? size + 1 : size);
        if (lineSize + size > line.length) {
            line = Arrays.copyOf(line, 2 * (lineSize + size));
        }
        System.arraycopy(bytes, from, line, lineSize, size);
        lineSize += size;
        if (end == to) {
            return to;
        }
        size = lineSize > 0 && line[lineSize - 1] == '\r' ? lineSize - 1 : lineSize;
        lineSize = 0;
        if (state == State.TRAILERS) {
            state = size == 0 ? State.COMPLETE : State.TRAILERS;
        } else if (size > 0) {
            head.add(line, size);
        } else if (head.status >= 200) {
            receiver.onStatus(head.status);
            if (head.location != null) {
                receiver.onRedirect(head.location);
            }
            startBody();
        } else {
            head.clear();
        }
        return end + 1;
    }

    private void startBody() {
        if (head.status == 204 || head.status == 304) {
            state = State.COMPLETE;
        } else if (head.chunked) {
            startChunk();
        } else if (head.length == ResponseHead.NO_LENGTH) {
            head.keepAlive = false;
            remaining = Long.MAX_VALUE;
            state = State.UNTIL_CLOSE;
        } else {
            remaining = head.length;
            state = remaining == 0 ? State.COMPLETE : State.FIXED;
        }
    }

    private void startChunk() {
        state = State.CHUNK_SIZE;
        remaining = 0;
        sizeDigits = 0;
        overheadBytes = 0;
    }

    private int chunkSize(byte[] bytes, int from, int to) throws ProtocolException {
        for (int at = from; at < to; at++) {
            byte next = bytes[at];
            if (HexFormat.isHexDigit(next) && sizeDigits < 15) {
                remaining = remaining << 4 | HexFormat.fromHexDigit(next);
                sizeDigits++;
            } else if (sizeDigits > 0 && (next == '\r' || next == '\n' || next == ';' || next == ' ')) {
                state = State.CHUNK_EXTENSION;
                extension(next);
                return at + 1;
            } else {
                throw badChunk();
            }
        }
        return to;
    }

    private void extension(byte next) throws ProtocolException {
        spend(1);
        if (next == '\n') {
            state = remaining == 0 ? State.TRAILERS : State.CHUNK_DATA;
        }
    }

    private void chunkEnd(byte next) throws ProtocolException {
        if (next == '\n') {
            startChunk();
        } else if (next != '\r') {
            throw badChunk();
        }
    }

    private void spend(int bytes) throws ProtocolException {
        overheadBytes += bytes;
        if (overheadBytes > MAX_HEAD_BYTES) {
            throw new ProtocolException("the response's headers are larger than " + MAX_HEAD_BYTES / 1024 + " KiB");
        }
    }

    private static ProtocolException badChunk() {
        return new ProtocolException("the response's chunked framing is broken");
    }
}
