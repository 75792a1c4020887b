package dev.paceproof.evidence.trial;

import org.jspecify.annotations.Nullable;

/**
 * Why a launch did not get through its phases.
 *
 * @param message completes a sentence that starts with the side's name
 * @param prompt of the request that failed, if one did
 * @param logTail the end of the engine's log, where Paceproof launched it
 */
public record Failure(
        Kind kind,
        String message,
        @Nullable String prompt,
        @Nullable String logTail) {
    public enum Kind {
        START,
        CRASH,
        REQUEST,
        /** It used the CPU while it was paused for the other side's turn. */
        RAN_WHILE_PAUSED,
        SCORING
    }
}
