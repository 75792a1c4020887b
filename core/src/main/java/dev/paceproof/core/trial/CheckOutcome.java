package dev.paceproof.core.trial;

import org.jspecify.annotations.Nullable;

/**
 * What a grader made of one answer.
 *
 * @param phase with {@code index}, the request that was graded; null for a suite's check, which keeps its exchange in
 *     {@code detail}
 */
public record CheckOutcome(
        String suite, String id, @Nullable Phase phase, long index, Status status, String detail) {
    public static final String CANARIES = "canary";

    public enum Status {
        PASSED,
        FAILED,
        NOT_RUN
    }
}
