package dev.paceproof.evidence.trial;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What scoring an answer found besides its margins.
 *
 * @param tokensAfterReasoning how many of the margins, the last ones, lie after the reasoning; all, where there is none
 * @param misspelling set exactly when the answer is {@link Spelling#MISSPELT}
 * @param choices null unless the answer was sampled or penalized, and the baseline lists its likeliest tokens by id
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AnswerDetails(
        int tokensAfterReasoning,
        Spelling spelling,
        @Nullable Misspelling misspelling,
        @Nullable ChoiceStatistics choices) {
    public AnswerDetails(int tokensAfterReasoning, Spelling spelling, @Nullable Misspelling misspelling) {
        this(tokensAfterReasoning, spelling, misspelling, null);
    }

    /** Whether an answer's text is what its ids spell. */
    public enum Spelling {
        SPELT,
        MISSPELT,
        /** There were no ids to hold it to, so the text itself was scored. */
        NO_IDS
    }

    /**
     * A few words of each, around the first place where the two part.
     *
     * @param brokenCharacter whether the text has U+FFFD there, in the place of a whole character
     */
    public record Misspelling(String spelt, String text, boolean brokenCharacter) {}
}
