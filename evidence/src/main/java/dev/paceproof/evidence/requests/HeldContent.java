package dev.paceproof.evidence.requests;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request's content in memory. */
record HeldContent(
        Prompt prompt,
        String text,
        String reasoning,
        String toolCalls,
        int @Nullable [] tokenIds,
        Chunks chunks,
        @Nullable List<TokenChoice> choices)
        implements RequestContent {
    @Override
    public ContentSummary summary() {
        return ContentSummary.of(this);
    }
}
