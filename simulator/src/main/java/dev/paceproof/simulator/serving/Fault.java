package dev.paceproof.simulator.serving;

import java.util.Locale;

/** What can be planted. The docs say what each one does. */
public enum Fault {
    NEVER_START,
    EXIT_AT_START,
    CRASH,
    HANG,
    ERROR,
    STREAM_ERROR,
    GARBAGE,
    LOOP,
    EMPTY,
    STOP_EARLY,
    OVERSTATE,
    PAD_EMPTY,
    PAD_FILLER,
    CUT_PROMPT,
    HIDE_CUT_PROMPT,
    QUANTIZE,
    FORGE_LOGPROBS,
    REMEMBER,
    REPLAY,
    DROP,
    EARLY_CHUNK,
    GREEDY,
    FIXED_TEMPERATURE,
    GARBAGE_AFTER_REASONING,
    WRONG_CONTEXT,
    QUANTIZE_CACHE,
    SPLIT_CHARACTERS,
    JSON_ENDS_EARLY,
    EMPTY_ARGUMENTS,
    OVERRUN_STOP,
    IGNORE_TOP_P,
    IGNORE_TOP_K,
    IGNORE_MIN_P,
    IGNORE_PENALTIES,
    HIDDEN_TOP_K,
    SCALE_TEMPERATURE,
    LENIENT_DRAFTS,
    UNSEEN_DRAFTS,
    STALL,
    IGNORE_SIGTERM;

    /** Whether it breaks something that the plain model lacks. */
    public boolean needsRealisticModel() {
        return switch (this) {
            case SPLIT_CHARACTERS, JSON_ENDS_EARLY, IGNORE_TOP_P, IGNORE_TOP_K, IGNORE_MIN_P, IGNORE_PENALTIES -> true;
            default -> false;
        };
    }

    /** The name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
