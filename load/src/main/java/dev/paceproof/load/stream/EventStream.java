package dev.paceproof.load.stream;

import static dev.paceproof.load.stream.JsonCursor.ascii;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.dialects.spi.ErrorText;

/**
 * Server-sent event framing, on bytes, so that a character cut between two reads stays whole. A data line that is
 * valid alone is handed over at once: the blank line after it may come late, or never.
 */
final class EventStream {
    private static final byte[] DATA = ascii("data:");
    private static final byte[] DATA_AND_SPACE = ascii("data: ");
    private static final byte[] EVENT = ascii("event:");
    private static final byte[] ERROR = ascii("error:");
    private static final byte[] DONE = ascii("[DONE]");
    private static final byte[] NEWLINE = ascii("\n");

    private enum Kind {
        MESSAGE,
        ERROR,
        HEARTBEAT
    }

    private final AnswerReader reader;
    private final Bytes partialLine = new Bytes();
    private final Bytes heldData = new Bytes();
    private Kind kind = Kind.MESSAGE;
    private boolean afterCarriageReturn;

    EventStream(AnswerReader reader) {
        this.reader = reader;
    }

    void feed(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && !reader.satisfied()) {
            if (afterCarriageReturn) {
                afterCarriageReturn = false;
                if (bytes[at] == '\n') {
                    at++;
                    continue;
                }
            }
            if (partialLine.size + heldData.size == 0
                    && kind == Kind.MESSAGE
                    && Bytes.startsWith(bytes, at, to, DATA_AND_SPACE)) {
                int next = reader.repeatedEvent(bytes, at + DATA_AND_SPACE.length, to);
                if (next != EventPattern.MISMATCH) {
                    at = next;
                    continue;
                }
            }
            int end = Bytes.lineEnd(bytes, at, to);
            if (heldData.size + partialLine.size + end - at > AnswerReader.MAX_EVENT_BYTES) {
                reader.fail("an event is larger than " + (AnswerReader.MAX_EVENT_BYTES >> 20) + " MiB");
                return;
            }
            if (end == to) {
                partialLine.append(bytes, at, to);
                return;
            }
            byte[] source = bytes;
            int start = at;
            int stop = end;
            if (partialLine.size > 0) {
                partialLine.append(bytes, at, end);
                source = partialLine.array;
                start = 0;
                stop = partialLine.size;
                partialLine.size = 0;
            }
            line(source, start, stop);
            afterCarriageReturn = bytes[end] == '\r';
            at = end + 1;
        }
    }

    void finish() {
        if (partialLine.size > 0) {
            line(partialLine.array, 0, partialLine.size);
        }
        if (!reader.satisfied()) {
            endEvent();
        }
    }

    long weightBytes() {
        return (long) partialLine.array.length + heldData.array.length;
    }

    private void line(byte[] bytes, int from, int to) {
        if (from == to) {
            endEvent();
        } else if (Bytes.startsWith(bytes, from, to, DATA)) {
            data(bytes, from + DATA.length, to);
        } else if (Bytes.startsWith(bytes, from, to, EVENT)) {
            kind = switch (new String(bytes, from + EVENT.length, to - from - EVENT.length, UTF_8).strip()) {
                case "error" -> Kind.ERROR;
                case "ping", "heartbeat", "keepalive", "keep-alive" -> Kind.HEARTBEAT;
                default -> Kind.MESSAGE;
            };
        } else if (Bytes.startsWith(bytes, from, to, ERROR)) {
            kind = Kind.ERROR;
            data(bytes, from + ERROR.length, to);
        } else if (bytes[from] == '{') {
            // A server that fails in mid-stream may write its error as it would a whole body.
            data(bytes, from, to);
        }
    }

    private void data(byte[] bytes, int start, int stop) {
        int from = start;
        int to = stop;
        while (from < to && bytes[from] == ' ') {
            from++;
        }
        while (from < to && bytes[to - 1] == ' ') {
            to--;
        }
        if (from == to || kind == Kind.HEARTBEAT) {
            return;
        }
        if (kind == Kind.MESSAGE && heldData.size == 0) {
            if (to - from == DONE.length && Bytes.startsWith(bytes, from, to, DONE)) {
                reader.done();
                return;
            }
            if (reader.event(bytes, from, to)) {
                return;
            }
        }
        heldData.append(bytes, from, to);
        heldData.append(NEWLINE, 0, 1);
    }

    private void endEvent() {
        if (kind == Kind.ERROR) {
            reader.serverError(ErrorText.inBody(heldData.toString()));
        } else if (heldData.size > 0 && !reader.event(heldData.array, 0, heldData.size)) {
            reader.fail("an event is not a valid JSON object");
        }
        heldData.size = 0;
        kind = Kind.MESSAGE;
    }
}
