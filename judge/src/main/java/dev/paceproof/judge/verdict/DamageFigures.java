package dev.paceproof.judge.verdict;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far the candidate's greedy output lies from the baseline's. What could not be measured is null.
 *
 * @param top1Agreement the share of tokens that are the baseline's best, given the same text before them
 * @param meanMargin in nats a token
 * @param klDivergence of the next token's distribution from the baseline's, over the likeliest tokens, in nats
 * @param taskAccuracy over the quality suites
 */
public record DamageFigures(
        @Nullable Measure top1Agreement,
        @Nullable Measure meanMargin,
        @Nullable Measure klDivergence,
        @Nullable Accuracy taskAccuracy) {

    /** The baseline's is the same figure for the baseline against itself, which is the noise. */
    public record Measure(Estimate candidate, @Nullable Estimate baseline) {}

    /** The difference is the candidate's share of tasks passed, less the baseline's, task by task. */
    public record Accuracy(double candidate, double baseline, Estimate difference) {}

    /**
     * One figure.
     *
     * @param interval 95%; null from a single answer
     * @param count of the tokens, or of the tasks
     */
    public record Estimate(double value, @Nullable List<Double> interval, long count) {}
}
