package dev.paceproof.load.stream;

import static dev.paceproof.load.stream.JsonCursor.ascii;

import dev.paceproof.load.stream.EventPattern.Hole;

/**
 * Reads the usual event without allocating, and declines any other, which then goes to {@link EventTree}. Whenever it
 * accepts an event, the result is the one that class would give.
 */
final class EventScanner {

    private static final byte[] CHOICES = ascii("choices");
    private static final byte[] USAGE = ascii("usage");
    private static final byte[] OBJECT = ascii("object");
    private static final byte[] ERROR = ascii("error");
    private static final byte[] TIMINGS = ascii("timings");
    private static final byte[] SGLEXT = ascii("sglext");
    private static final byte[] INDEX = ascii("index");
    private static final byte[] DELTA = ascii("delta");
    private static final byte[] MESSAGE = ascii("message");
    private static final byte[] TEXT = ascii("text");
    private static final byte[] FINISH_REASON = ascii("finish_reason");
    private static final byte[] LOGPROBS = ascii("logprobs");
    private static final byte[] TOKEN_IDS = ascii("token_ids");
    private static final byte[] CONTENT = ascii("content");
    private static final byte[] REASONING = ascii("reasoning");
    private static final byte[] REASONING_CONTENT = ascii("reasoning_content");
    private static final byte[] REFUSAL = ascii("refusal");
    private static final byte[] TOOL_CALLS = ascii("tool_calls");
    private static final byte[] FUNCTION_CALL = ascii("function_call");
    private static final byte[] PROMPT_TOKENS = ascii("prompt_tokens");
    private static final byte[] COMPLETION_TOKENS = ascii("completion_tokens");
    private static final byte[] TOTAL_TOKENS = ascii("total_tokens");
    private static final byte[] PROMPT_TOKENS_DETAILS = ascii("prompt_tokens_details");
    private static final byte[] CACHED_TOKENS = ascii("cached_tokens");

    /** Keys that must not come twice, since Jackson would keep the last alone. */
    private enum Once {
        CHOICES,
        USAGE,
        DELTA,
        TEXT,
        FINISH_REASON,
        TOKEN_IDS,
        CONTENT,
        REASONING,
        REASONING_CONTENT,
        COMPLETION_TOKENS,
        DETAILS
    }

    private final JsonCursor json = new JsonCursor();
    private final Event event;
    private final EventPattern pattern;
    private int seen;

    /** Nothing else may change the event between two accepted scans. */
    EventScanner(Event event) {
        this.event = event;
        this.pattern = new EventPattern(event);
    }

    boolean scan(byte[] bytes, int from, int to) {
        return pattern.fill(bytes, from, to) || scanWhole(bytes, from, to);
    }

    private boolean scanWhole(byte[] bytes, int from, int to) {
        event.clear();
        pattern.clear();
        seen = 0;
        json.start(bytes, from, to);
        root();
        boolean plain = json.finished();
        if (plain) {
            pattern.keep(bytes, from, to);
        }
        return plain;
    }

    private void root() {
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (json.is(CHOICES)) {
                if (present(Once.CHOICES) && json.open('[', ']')) {
                    choice();
                    declineIf(json.more(']'));
                }
            } else if (json.is(USAGE)) {
                if (present(Once.USAGE)) {
                    usage();
                }
            } else if (json.is(OBJECT)) {
                json.word();
                declineIf(json.is(ERROR));
            } else if (json.is(ERROR) || json.is(TIMINGS) || json.is(SGLEXT)) {
                declineIf(!json.takeNull());
            } else {
                json.skipValue();
            }
        }
    }

    private void choice() {
        event.hasChoice = true;
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (json.is(INDEX)) {
                declineIf(json.count() != 0);
            } else if (json.is(DELTA) || json.is(MESSAGE)) {
                if (present(Once.DELTA)) {
                    delta();
                }
            } else if (json.is(TEXT)) {
                text(Once.TEXT, Hole.TEXT);
            } else if (json.is(FINISH_REASON)) {
                if (present(Once.FINISH_REASON)) {
                    json.word();
                    event.finishReason = json.lastWord();
                }
            } else if (json.is(TOKEN_IDS)) {
                for (boolean id = present(Once.TOKEN_IDS) && json.open('[', ']'); id; id = json.more(']')) {
                    event.ids.add(count(Hole.ID));
                }
            } else if (json.is(LOGPROBS)) {
                declineIf(!json.takeNull());
            } else {
                json.skipValue();
            }
        }
    }

    private void delta() {
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (json.is(CONTENT)) {
                text(Once.CONTENT, Hole.CONTENT);
            } else if (json.is(REASONING)) {
                text(Once.REASONING, Hole.REASONING);
            } else if (json.is(REASONING_CONTENT)) {
                text(Once.REASONING_CONTENT, Hole.REASONING_CONTENT);
            } else if (json.is(TOOL_CALLS) || json.is(FUNCTION_CALL) || json.is(REFUSAL)) {
                declineIf(!json.takeNull() && json.open('[', ']'));
            } else {
                json.skipValue();
            }
        }
    }

    private void usage() {
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (json.is(PROMPT_TOKENS)) {
                event.promptTokens = count();
            } else if (json.is(COMPLETION_TOKENS)) {
                event.completionTokens = present(Once.COMPLETION_TOKENS) ? count(Hole.COMPLETION_TOKENS) : Event.ABSENT;
            } else if (json.is(TOTAL_TOKENS)) {
                if (!json.takeNull()) {
                    count(Hole.UNUSED_COUNT);
                }
            } else if (json.is(PROMPT_TOKENS_DETAILS)) {
                if (present(Once.DETAILS)) {
                    promptDetails();
                }
            } else {
                json.skipValue();
            }
        }
    }

    private void promptDetails() {
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (json.is(CACHED_TOKENS)) {
                event.cachedTokens = count();
            } else {
                json.skipValue();
            }
        }
    }

    private int count() {
        return json.takeNull() ? Event.ABSENT : json.count();
    }

    private int count(Hole hole) {
        json.peek();
        int from = json.position();
        int value = json.count();
        pattern.add(hole, from, json.position());
        return value;
    }

    private void text(Once key, Hole hole) {
        if (present(key)) {
            int from = json.position() + 1;
            json.string(pattern.field(hole));
            pattern.add(hole, from, json.position());
        }
    }

    /** Whether a value other than null follows. */
    @SuppressWarnings("EnumOrdinal") // The bits never leave this object.
    private boolean present(Once key) {
        int bit = 1 << key.ordinal();
        declineIf((seen & bit) != 0);
        seen |= bit;
        return !json.takeNull();
    }

    private void declineIf(boolean unusual) {
        if (unusual) {
            json.giveUp();
        }
    }
}
