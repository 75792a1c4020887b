package dev.paceproof.evidence.trial;

import org.jspecify.annotations.Nullable;

/**
 * What a grader made of one answer.
 *
 * @param phase with {@code index}, the request that was graded; null when none was sent
 * @param detail why it failed or did not run
 */
public record CheckOutcome(
        String suite, String id, @Nullable Phase phase, long index, Status status, String detail) {
    /** These two hold a character that no suite's name can. */
    public static final String CANARIES = "(canaries)";

    public static final String RIDERS = "(riders)";

    /** Of what a side declares under {@code expect}. The id says where it was looked for, and what. */
    public static final String EXPECTED = "(expected)";

    /** A switch that fakes speculative acceptance was in the launch's processes. The id is the switch, and nothing of its value. */
    public static final String SWITCH = "(switch)";

    /** A request of the coverage pass was refused for its length. The id is the limit in tokens that the refusal names. */
    public static final String LENGTH_LIMIT = "(length limit)";

    public enum Status {
        PASSED,
        FAILED,
        NOT_RUN
    }

    public boolean passed() {
        return status == Status.PASSED;
    }
}
