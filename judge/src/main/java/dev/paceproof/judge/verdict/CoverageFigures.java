package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CoveragePart;
import java.util.List;

/**
 * What the coverage gate saw.
 *
 * @param longestPromptTokens of the ladder's longest prompt that both sides answered; 0 if there is none
 */
public record CoverageFigures(int longestPromptTokens, List<Part> parts) {
    /**
     * One part of the pass.
     *
     * @param answers how many both sides gave
     * @param tokens in the candidate's
     */
    public record Part(CoveragePart part, CheckOutcome.Status status, int answers, long tokens) {}
}
