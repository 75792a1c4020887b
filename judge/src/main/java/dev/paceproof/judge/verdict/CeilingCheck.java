package dev.paceproof.judge.verdict;

import org.jspecify.annotations.Nullable;

/**
 * One ceiling held against both sides.
 *
 * @param tier null for a ceiling on the whole launch
 * @param limit in the unit that ends the name, as the measured values are
 */
public record CeilingCheck(String name, @Nullable String tier, double limit, Reading baseline, Reading candidate) {

    /** The value is null where nothing was measured. */
    public record Reading(State state, @Nullable Double value, long samples, long samplesOver) {}

    public enum State {
        KEPT,
        BROKEN,
        /** Too few samples to say either. */
        NOT_ESTABLISHED
    }
}
