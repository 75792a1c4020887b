package dev.paceproof.checks.fidelity;

import dev.paceproof.evidence.trial.AnswerDetails;
import org.jspecify.annotations.Nullable;

/** Boils a ranked answer down to what the evidence keeps of it, since its distributions are too large to keep. */
final class Details {
    private Details() {}

    static AnswerDetails of(
            RankedAnswer answer,
            int tokensAfterReasoning,
            AnswerDetails.Spelling spelling,
            AnswerDetails.@Nullable Misspelling misspelling) {
        return new AnswerDetails(tokensAfterReasoning, spelling, misspelling, ChoiceTally.of(answer));
    }

    /** For a baseline that ranks text, and so gives no distributions over ids. */
    static AnswerDetails ofText(int tokensAfterReasoning) {
        return new AnswerDetails(tokensAfterReasoning, AnswerDetails.Spelling.NO_IDS, null);
    }
}
