package dev.paceproof.load.stream;

import static dev.paceproof.load.stream.JsonCursor.ascii;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual event without allocating, and declines any other, which then goes to {@link EventTree}. Whenever it
 * accepts an event, the result is the one that class would give.
 *
 * <p>Most events differ from the one before only in their text. So it keeps the bytes around the last text it read,
 * and where the next event has the same ones it reads the text alone: everything else must still be as it was.
 */
final class EventScanner {
    private static final int MAX_PATTERN_BYTES = 1024;

    private static final byte[] CHOICES = ascii("choices");
    private static final byte[] USAGE = ascii("usage");
    private static final byte[] OBJECT = ascii("object");
    private static final byte[] ERROR = ascii("error");
    private static final byte[] TIMINGS = ascii("timings");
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
        DETAILS
    }

    private final JsonCursor json = new JsonCursor();
    private final Event event;
    private int seen;
    private byte[] pattern = {};
    private int patternSize;
    private int textFrom;
    private int textTo;
    /** Where the text that varies belongs; null when there is no pattern. */
    private @Nullable Chars textField;

    /** Nothing else may change the event between two accepted scans. */
    EventScanner(Event event) {
        this.event = event;
    }

    boolean scan(byte[] bytes, int from, int to) {
        return repeats(bytes, from, to) || scanWhole(bytes, from, to);
    }

    private boolean repeats(byte[] bytes, int from, int to) {
        Chars field = textField;
        int textEnd = to - (patternSize - textTo);
        if (field == null
                || textEnd <= from + textFrom
                || !Arrays.equals(bytes, from, from + textFrom, pattern, 0, textFrom)
                || !Arrays.equals(bytes, textEnd, to, pattern, textTo, patternSize)) {
            return false;
        }
        field.clear();
        return JsonStrings.read(bytes, from + textFrom, textEnd, field) == textEnd;
    }

    private boolean scanWhole(byte[] bytes, int from, int to) {
        event.clear();
        seen = 0;
        textField = null;
        json.start(bytes, from, to);
        root();
        boolean plain = json.finished();
        if (!plain || to - from > MAX_PATTERN_BYTES) {
            textField = null;
        } else if (textField != null) {
            patternSize = to - from;
            if (pattern.length < patternSize) {
                pattern = new byte[patternSize + 32];
            }
            System.arraycopy(bytes, from, pattern, 0, patternSize);
            textFrom -= from;
            textTo -= from;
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
            } else if (json.is(ERROR) || json.is(TIMINGS)) {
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
                text(Once.TEXT, event.text);
            } else if (json.is(FINISH_REASON)) {
                if (present(Once.FINISH_REASON)) {
                    json.word();
                    event.finishReason = json.lastWord();
                }
            } else if (json.is(TOKEN_IDS)) {
                for (boolean id = present(Once.TOKEN_IDS) && json.open('[', ']'); id; id = json.more(']')) {
                    event.ids.add(json.count());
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
                text(Once.CONTENT, event.content);
            } else if (json.is(REASONING)) {
                text(Once.REASONING, event.reasoning);
            } else if (json.is(REASONING_CONTENT)) {
                text(Once.REASONING_CONTENT, event.reasoningContent);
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
                event.completionTokens = count();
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

    private void text(Once key, Chars field) {
        if (present(key)) {
            int from = json.position() + 1;
            json.string(field);
            if (!field.isEmpty()) {
                textField = field;
                textFrom = from;
                textTo = json.position();
            }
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
