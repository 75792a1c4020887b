package dev.paceproof.judge.verdict;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pair's times at equal work, in the primary metric's unit.
 *
 * @param first the side that was launched first
 * @param runningScore the score over this pair and those before it; so is {@code runningInterval}
 */
public record PairResult(
        int block,
        String first,
        double baseline,
        double candidate,
        double score,
        double runningScore,
        @Nullable List<Double> runningInterval) {}
