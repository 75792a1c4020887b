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
    String toolCalls = "";
    final Ints ids = new Ints(2);

    /** All of the answer's ids, which SGLang sends after the last chunk. */
    final Ints closingIds = new Ints(0);

    List<TokenChoice> choices = List.of();
    boolean hasChoice;
    int promptTokens;
    int completionTokens;
    int cachedTokens;

    @Nullable
    String finishReason;

    @Nullable
    String error;

    void clear() {
        content.clear();
        text.clear();
        reasoning.clear();
        reasoningContent.clear();
        toolCalls = "";
        ids.clear();
        closingIds.clear();
        choices = List.of();
        hasChoice = false;
        promptTokens = ABSENT;
        completionTokens = ABSENT;
        cachedTokens = ABSENT;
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
