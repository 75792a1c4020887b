package dev.paceproof.load.stream;

import dev.paceproof.evidence.requests.TokenChoice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one event of a stream, or one whole answer, says about its first choice. Reused for each event. */
final class Event {
    static final int ABSENT = -1;

    final Chars content = new Chars();
    /** The completions API's name for content. */
    final Chars text = new Chars();

    final Chars reasoning = new Chars();
    final Chars reasoningContent = new Chars();
    final Chars toolName = new Chars();

    /** With the name and the arguments of any further call. */
    final Chars toolArguments = new Chars();

    final Ints ids = new Ints(2);

    /** All of the answer's ids, which SGLang sends after the last chunk. */
    final Ints closingIds = new Ints(0);

    List<TokenChoice> choices = List.of();
    boolean hasChoice;
    int promptTokens;
    int completionTokens;
    int cachedTokens;
    int reasoningTokens;
    int totalTokens;

    @Nullable
    String finishReason;

    @Nullable
    String error;

    void clear() {
        content.clear();
        text.clear();
        reasoning.clear();
        reasoningContent.clear();
        toolName.clear();
        toolArguments.clear();
        ids.clear();
        closingIds.clear();
        choices = List.of();
        hasChoice = false;
        promptTokens = ABSENT;
        completionTokens = ABSENT;
        cachedTokens = ABSENT;
        reasoningTokens = ABSENT;
        totalTokens = ABSENT;
        finishReason = null;
        error = null;
    }

    /** Servers between two names for a field send the same text under both. */
    Chars answer() {
        return content.isEmpty() ? text : content;
    }

    Chars thought() {
        return reasoning.isEmpty() ? reasoningContent : reasoning;
    }
}
