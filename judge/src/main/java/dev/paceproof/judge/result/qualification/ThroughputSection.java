package dev.paceproof.judge.result.qualification;

import dev.paceproof.judge.stats.Summary;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The grid of input lengths and concurrency. Each launch that ran it is one round. */
public final class ThroughputSection {
    /** One concurrency. The aggregate is a round's output tokens over its time, for all input lengths together. */
    public record Level(
            int rounds, int requests, @Nullable Summary aggregateOutputTokensS, Map<String, Cell> workloads) {}

    /**
     * One input length at one concurrency. From {@code e2eS} on, the figures are of single requests.
     *
     * @param speedup of the candidate over the best reference, in paired rounds; null on other sides
     */
    public record Cell(
            int inputTokens,
            int outputTokens,
            int requests,
            @Nullable Summary aggregateOutputTokensS,
            @Nullable Double speedup,
            @Nullable List<Double> speedupInterval,
            @Nullable Summary e2eS,
            @Nullable Summary ttftS,
            @Nullable Summary tpotS,
            @Nullable Summary outputTokensS,
            @Nullable Summary decodeTokensS,
            @Nullable Summary effectiveInputTokensPerTtftS) {}

    private ThroughputSection() {}
}
