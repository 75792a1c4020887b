package dev.paceproof.core.verdict;

import dev.paceproof.core.spec.Policy;
import dev.paceproof.core.trial.ScoringMethod;
import org.jspecify.annotations.Nullable;

/**
 * What the fidelity gate saw.
 *
 * @param method null under {@code exact}, which scores nothing
 * @param identicalAnswers those that are the same on both sides, and so have the same margins without being scored
 * @param peakStake the gate fails when this reaches 200
 * @param baseline the margins of the answers that differ; null when none were scored
 */
public record FidelityFigures(
        Policy.Fidelity mode,
        @Nullable ScoringMethod method,
        int scoredAnswers,
        int identicalAnswers,
        int suspectAnswers,
        double peakStake,
        @Nullable Margins baseline,
        @Nullable Margins candidate) {

    public record Margins(long tokens, double notBestShare, double mean, double largest) {}
}
