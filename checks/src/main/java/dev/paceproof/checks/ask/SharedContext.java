package dev.paceproof.checks.ask;

import dev.paceproof.dialects.Dialects;
import dev.paceproof.evidence.requests.Capabilities;

/** Keeps checks with room for reasoning from overflowing a context that the requests in flight share. */
public final class SharedContext {
    private static final int PROMPT_TOKENS = 96;

    /** Fewer would test no batch. Two overflow only if both use nearly all of a room that is half the context. */
    private static final int FEWEST_SLOTS = 2;

    private SharedContext() {}

    /** How many short prompts with this length limit may be asked at once, of those wanted. */
    public static int slots(Capabilities engine, int wanted, int maxTokens) {
        Integer context = engine.contextTokens();
        return context == null || !Dialects.of(engine).sharesContext()
                ? wanted
                : Math.min(wanted, Math.max(FEWEST_SLOTS, context / (PROMPT_TOKENS + maxTokens)));
    }
}
