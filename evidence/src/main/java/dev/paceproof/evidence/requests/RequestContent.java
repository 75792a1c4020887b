package dev.paceproof.evidence.requests;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a request that grow with its tokens. They are in memory while a request is fresh. In evidence that was read
 * back they stay in the file, and each is read when it is asked for, so a loop should ask once and a rule that looks at
 * every answer should start from the {@link #summary}.
 */
public interface RequestContent {
    Prompt prompt();

    String text();

    String reasoning();

    String toolCalls();

    int @Nullable [] tokenIds();

    Chunks chunks();

    @Nullable
    List<TokenChoice> choices();

    /** It never needs the file. */
    ContentSummary summary();
}
