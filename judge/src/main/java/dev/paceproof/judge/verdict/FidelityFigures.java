package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.trial.AnswerScore;
import dev.paceproof.evidence.trial.ScoringMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the fidelity gate saw.
 *
 * @param method null where nothing is scored: under {@code exact}, and against a reference
 * @param identicalAnswers those that are the same on both sides, and so have the same margins without being scored
 * @param peakStake the highest that the gate's bet reached
 * @param baseline the margins of the answers that differ; null when none were scored
 * @param worst of the candidate's answers, the one with the highest mean margin
 */
public record FidelityFigures(
        Policy.Fidelity mode,
        @Nullable ScoringMethod method,
        int scoredAnswers,
        int identicalAnswers,
        int suspectAnswers,
        double peakStake,
        @Nullable Margins baseline,
        @Nullable Margins candidate,
        @Nullable Excerpt worst) {

    /** The means by position are over equal stretches of {@code stretchTokens}, from the answers' start. */
    public record Margins(
            long tokens,
            double notBestShare,
            double mean,
            double largest,
            int stretchTokens,
            List<Double> meanByPosition) {}

    /** The source is the block, phase and request, in words. */
    public record Excerpt(@FreeText String source, List<AnswerScore.Token> tokens) {}
}
