package dev.paceproof.load.stream;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The last event that was scanned, with holes where its text, ids and running counts were. Most events differ from the
 * one before only there. Such an event is read by comparing the rest and filling in the holes: everything else that it
 * says must be as it was.
 */
final class EventPattern {
    private static final int MAX_BYTES = 4096;
    private static final int MAX_HOLES = 128;
    private static final int MAX_DIGITS = 9;
    static final int MISMATCH = JsonStrings.UNUSUAL;

    /** The hole for a string runs from after its opening quote to after its closing one. */
    enum Hole {
        CONTENT,
        TEXT,
        REASONING,
        REASONING_CONTENT,
        TOOL_NAME,
        TOOL_ARGUMENTS,
        ID,
        COMPLETION_TOKENS,
        REASONING_TOKENS,
        TOTAL_TOKENS,
        /** A text, a number or a list of those that nothing needs, such as a log-probability. */
        UNUSED
    }

    private final Event event;

    private Hole[] holes = new Hole[4];
    private int[] edges = new int[2 * holes.length];
    private int holeCount;
    private byte[] kept = {};
    /** 0 while there is no pattern. */
    private int size;

    EventPattern(Event event) {
        this.event = event;
    }

    void clear() {
        holeCount = 0;
        size = 0;
    }

    void add(Hole hole, int from, int to) {
        if (holeCount == holes.length && holeCount < MAX_HOLES) {
            holes = Arrays.copyOf(holes, 2 * holeCount);
            edges = Arrays.copyOf(edges, 4 * holeCount);
        }
        if (holeCount < MAX_HOLES) {
            holes[holeCount] = hole;
            edges[2 * holeCount] = from;
            edges[2 * holeCount + 1] = to;
        }
        holeCount++;
    }

    /** Ends a scan that accepted these bytes. */
    void keep(byte[] bytes, int from, int to) {
        if (holeCount > MAX_HOLES || to - from > MAX_BYTES || Bytes.lineEnd(bytes, from, to) < to) {
            return;
        }
        size = to - from;
        if (kept.length < size) {
            kept = new byte[size + 32];
        }
        System.arraycopy(bytes, from, kept, 0, size);
        for (int i = 0; i < 2 * holeCount; i++) {
            edges[i] -= from;
        }
    }

    /** When this is false, the event may have been partly overwritten. */
    boolean fill(byte[] bytes, int from, int to) {
        return fillFromStart(bytes, from, to) == to;
    }

    /** The same for an event whose end is not known. It gives that end, or {@link #MISMATCH}, and never passes the end of a line. */
    int fillFromStart(byte[] bytes, int from, int to) {
        if (size == 0) {
            return MISMATCH;
        }
        event.ids.clear();
        int at = from;
        int keptAt = 0;
        for (int i = 0; i < holeCount; i++) {
            int holeAt = at + edges[2 * i] - keptAt;
            if (holeAt >= to || !Bytes.same(bytes, at, kept, keptAt, holeAt - at)) {
                return MISMATCH;
            }
            at = switch (holes[i]) {
                case UNUSED -> PlainValues.after(bytes, holeAt, to);
                case ID, COMPLETION_TOKENS, REASONING_TOKENS, TOTAL_TOKENS -> count(holes[i], bytes, holeAt, to);
                default -> text(requireNonNull(field(holes[i])), bytes, holeAt, to);
            };
            if (at == MISMATCH) {
                return MISMATCH;
            }
            keptAt = edges[2 * i + 1];
        }
        int end = at + size - keptAt;
        return end <= to && Bytes.same(bytes, at, kept, keptAt, end - at) ? end : MISMATCH;
    }

    /** Null for a hole that holds no text of the answer's. */
    @Nullable
    Chars field(Hole hole) {
        return switch (hole) {
            case CONTENT -> event.content;
            case TEXT -> event.text;
            case REASONING -> event.reasoning;
            case REASONING_CONTENT -> event.reasoningContent;
            case TOOL_NAME -> event.toolName;
            case TOOL_ARGUMENTS -> event.toolArguments;
            case ID, COMPLETION_TOKENS, REASONING_TOKENS, TOTAL_TOKENS, UNUSED -> null;
        };
    }

    private static int text(Chars field, byte[] bytes, int from, int to) {
        field.clear();
        return JsonStrings.read(bytes, from, to, field);
    }

    private int count(Hole hole, byte[] bytes, int from, int to) {
        int at = from;
        int value = 0;
        for (; at < to && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
            value = value * 10 + bytes[at] - '0';
        }
        if (at == from || at - from > MAX_DIGITS || (bytes[from] == '0' && at - from > 1)) {
            return MISMATCH;
        }
        switch (hole) {
            case ID -> event.ids.add(value);
            case COMPLETION_TOKENS -> event.completionTokens = value;
            case REASONING_TOKENS -> event.reasoningTokens = value;
            default -> event.totalTokens = value;
        }
        return at;
    }
}
