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
    private static final byte[][] OTHER_COUNTS =
            Counts.OTHER_HOLDERS.stream().map(JsonCursor::ascii).toArray(byte[][]::new);
    private static final byte[][] OTHER_REASONING =
            EventTree.OTHER_REASONING.stream().map(JsonCursor::ascii).toArray(byte[][]::new);
    private static final byte[] ID = ascii("id");
    private static final byte[] FUNCTION = ascii("function");
    private static final byte[] NAME = ascii("name");
    private static final byte[] ARGUMENTS = ascii("arguments");
    private static final byte[] REASONING_TOKENS = ascii("reasoning_tokens");
    private static final byte[] COMPLETION_TOKENS_DETAILS = ascii("completion_tokens_details");
    private static final byte[] SGLEXT = ascii("sglext");
    private static final byte[] INDEX = ascii("index");
    private static final byte[] DELTA = ascii("delta");
    private static final byte[] MESSAGE = ascii("message");
    private static final byte[] TEXT = ascii("text");
    private static final byte[] FINISH_REASON = ascii("finish_reason");
    private static final byte[] LOGPROBS = ascii("logprobs");
    private static final byte[] TOP_LOGPROBS = ascii("top_logprobs");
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
        TOTAL_TOKENS,
        REASONING_TOKENS,
        DETAILS,
        COMPLETION_DETAILS,
        LOGPROBS,
        ENTRIES,
        TOOL_CALLS,
        FUNCTION,
        NAME,
        ARGUMENTS
    }

    private final JsonCursor json = new JsonCursor();
    private final Event event;
    private final EventPattern pattern;
    private final boolean withChoices;
    private int seen;
    private boolean idsListed;
    private boolean idsInLogprobs;

    /**
     * Nothing else may change the event between two accepted scans.
     *
     * @param withChoices whether log-probabilities are wanted, and not only the ids among them
     */
    EventScanner(Event event, boolean withChoices) {
        this.event = event;
        this.withChoices = withChoices;
        this.pattern = new EventPattern(event);
    }

    boolean scan(byte[] bytes, int from, int to) {
        return pattern.fill(bytes, from, to) || scanWhole(bytes, from, to);
    }

    /** The end of an event that starts here and is like the last one, or {@link EventPattern#MISMATCH}. */
    int scanRepeat(byte[] bytes, int from, int to) {
        return pattern.fillFromStart(bytes, from, to);
    }

    private boolean scanWhole(byte[] bytes, int from, int to) {
        event.clear();
        pattern.clear();
        seen = 0;
        json.start(bytes, from, to);
        idsListed = false;
        idsInLogprobs = false;
        root();
        boolean plain = json.finished() && !(idsListed && idsInLogprobs);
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
            } else if (json.is(ERROR) || json.isAny(OTHER_COUNTS) || json.is(SGLEXT)) {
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
                    idsListed = true;
                    event.ids.add(count(Hole.ID));
                }
            } else if (json.is(LOGPROBS)) {
                if (present(Once.LOGPROBS)) {
                    declineIf(withChoices);
                    logprobs();
                }
            } else if (json.is(USAGE)) {
                declineIf(!json.takeNull());
            } else {
                json.skipValue();
            }
        }
    }

    private void logprobs() {
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (!json.is(CONTENT)) {
                unused();
                continue;
            }
            for (boolean entry = present(Once.ENTRIES) && json.open('[', ']'); entry; entry = json.more(']')) {
                logprobEntry(true);
            }
        }
    }

    /** An entry's list of likeliest tokens holds entries too, whose ids are not the answer's. */
    private void logprobEntry(boolean emitted) {
        boolean hasId = false;
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (emitted && json.is(ID)) {
                declineIf(hasId);
                hasId = true;
                idsInLogprobs = true;
                event.ids.add(count(Hole.ID));
            } else if (emitted && json.is(TOP_LOGPROBS) && json.peek() == '[') {
                for (boolean entry = json.open('[', ']'); entry; entry = json.more(']')) {
                    logprobEntry(false);
                }
            } else {
                unused();
            }
        }
    }

    private void unused() {
        json.peek();
        int from = json.position();
        json.skipValue();
        // Any other value must come again as it is.
        if (json.isPlainValueSince(from)) {
            pattern.add(Hole.UNUSED, from, json.position());
        }
    }

    private void toolCall() {
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (!json.is(FUNCTION)) {
                json.skipValue();
                continue;
            }
            for (boolean part = present(Once.FUNCTION) && json.open('{', '}'); part; part = json.more('}')) {
                json.key();
                if (json.is(NAME)) {
                    text(Once.NAME, Hole.TOOL_NAME);
                } else if (json.is(ARGUMENTS)) {
                    text(Once.ARGUMENTS, Hole.TOOL_ARGUMENTS);
                } else {
                    json.skipValue();
                }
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
            } else if (json.is(TOOL_CALLS)) {
                if (present(Once.TOOL_CALLS) && json.open('[', ']')) {
                    toolCall();
                    declineIf(json.more(']'));
                }
            } else if (json.is(FUNCTION_CALL) || json.is(REFUSAL) || json.isAny(OTHER_REASONING)) {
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
                event.totalTokens = present(Once.TOTAL_TOKENS) ? count(Hole.TOTAL_TOKENS) : Event.ABSENT;
            } else if (json.is(REASONING_TOKENS)) {
                reasoningTokens();
            } else if (json.is(COMPLETION_TOKENS_DETAILS)) {
                if (present(Once.COMPLETION_DETAILS)) {
                    completionDetails();
                }
            } else if (json.is(PROMPT_TOKENS_DETAILS)) {
                if (present(Once.DETAILS)) {
                    promptDetails();
                }
            } else {
                // It may be a count under another server's name.
                declineIf(!json.takeNull());
            }
        }
    }

    private void completionDetails() {
        for (boolean member = json.open('{', '}'); member; member = json.more('}')) {
            json.key();
            if (json.is(REASONING_TOKENS)) {
                reasoningTokens();
            } else {
                json.skipValue();
            }
        }
    }

    private void reasoningTokens() {
        event.reasoningTokens = present(Once.REASONING_TOKENS) ? count(Hole.REASONING_TOKENS) : Event.ABSENT;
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
