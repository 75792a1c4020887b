package dev.paceproof.judge.verdict;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.judge.stats.Summary;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One side's figures over the timed load of all the pairs.
 *
 * @param primary the primary metric over launches, at equal work
 * @param startupMs until the first generated answer; null for a URL
 * @param tiers each tier's metrics
 */
public record SideResult(
        @Nullable Capabilities engine,
        @Nullable Summary primary,
        long requests,
        @Nullable Long inputTokens,
        long outputTokens,
        @Nullable Long cachedTokens,
        @Nullable Double outputTokensPerS,
        Map<String, @Nullable Summary> metrics,
        Map<String, Map<String, @Nullable Summary>> tiers,
        @Nullable Summary startupMs,
        @Nullable Long peakMemoryBytes,
        @Nullable Long peakGpuMemoryBytes) {}
