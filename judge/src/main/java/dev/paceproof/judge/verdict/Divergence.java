package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.json.FreeText;

/**
 * Where the two sides' answers to one prompt part.
 *
 * @param source the block, phase and request, in words
 * @param position how many tokens the answers share; approximate where a chunk carried several
 * @param baselineToken empty where that answer had ended; so is {@code candidateToken}
 */
public record Divergence(
        @FreeText String source,
        String prompt,
        int position,
        String sharedText,
        String baselineToken,
        String candidateToken,
        String baselineAnswer,
        String candidateAnswer) {}
