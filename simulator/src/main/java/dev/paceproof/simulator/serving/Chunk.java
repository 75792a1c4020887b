package dev.paceproof.simulator.serving;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of an answer, or all of it.
 *
 * @param usage what the server claims for the answer up to here
 * @param finish null unless the answer ends here
 */
public record Chunk(
        List<Step> steps,
        String text,
        Usage usage,
        @Nullable Finish finish) {
    public int[] tokens() {
        int[] tokens = new int[steps.size()];
        for (int i = 0; i < tokens.length; i++) {
            tokens[i] = steps.get(i).token();
        }
        return tokens;
    }

    /** Token counts, and the time spent in each stage. */
    public record Usage(
            int promptTokens,
            int cachedTokens,
            int outputTokens,
            long queueNanos,
            long prefillNanos,
            long decodeNanos) {}
}
