package dev.paceproof.judge.gates;

import dev.paceproof.judge.pairs.AnswerPair;
import org.jspecify.annotations.Nullable;

/** What one part of the coverage pass shows. Each text is a clause, with no capital and no full stop. */
sealed interface CoverageOutcome {
    /** The gap says what of the part was left untested all the same. */
    record Held(String covers, @Nullable String gap) implements CoverageOutcome {}

    record Broken(String fault, @Nullable AnswerPair example) implements CoverageOutcome {}

    /** For a cause that is not the candidate's. */
    record LeftOut(String reason) implements CoverageOutcome {}

    record AwaitsScores() implements CoverageOutcome {}
}
