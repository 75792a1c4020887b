package dev.paceproof.judge.verdict;

import java.util.List;

/**
 * What the test of the sampler saw, in the answers that differ between the sides.
 *
 * @param wildAnswers the candidate's answers in which a third of the tokens or more lie in the tail beyond what is expected
 */
public record SamplerFigures(long baselineTokens, long candidateTokens, int wildAnswers, List<Row> measures) {
    /** The lower-case name stands in results. {@link ChoiceStatistics} defines each. */
    public enum Measure {
        SURPRISE,
        BEST,
        TAIL,
        FILTERED,
        REPEATED
    }

    /**
     * One measure's mean excess a token.
     *
     * @param lowest the candidate fails below this, which leaves room for chance and for rounding
     * @param highest and above this
     */
    public record Row(Measure measure, double baseline, double candidate, double lowest, double highest) {
        public boolean fails() {
            return candidate < lowest || candidate > highest;
        }
    }
}
