package dev.paceproof.load.dataset;

import dev.paceproof.evidence.requests.Prompt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a dataset: a conversation, or only a length for which text must be made.
 *
 * @param messages empty when the row gives only a length; otherwise it holds a user message
 * @param turnByTurn whether the messages record a dialogue to replay from its start, and not one request's history
 * @param inputTokens 0 when the row has messages
 * @param blockIds names the prompt's blocks of {@link #BLOCK_TOKENS} tokens; equal ids stand for equal text
 * @param timestampMs read only for a replay
 */
public record Row(
        List<Prompt.Message> messages,
        boolean turnByTurn,
        int inputTokens,
        long[] blockIds,
        @Nullable Integer outputTokens,
        boolean hasTime,
        @Nullable Double timestampMs) {
    /** The block size of Mooncake's traces. */
    public static final int BLOCK_TOKENS = 512;

    public boolean hasText() {
        return !messages.isEmpty();
    }
}
