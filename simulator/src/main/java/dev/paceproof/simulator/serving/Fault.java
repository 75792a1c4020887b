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
    STALL,
    IGNORE_SIGTERM;

    /** The name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
