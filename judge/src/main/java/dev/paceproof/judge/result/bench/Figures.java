package dev.paceproof.judge.result.bench;

import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.requests.ClientHealth;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.stats.Summary;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one load gave. Only completed requests count, and what was not measured is null.
 *
 * @param peakOutputTokensPerS over the best second, or over the whole run where that is more
 * @param roundOutputTokensPerS each round's own throughput
 * @param metrics by {@link Metric#key}
 * @param perRequest by {@link RequestRates} key
 * @param client in the round in which the client worked hardest
 */
public record Figures(
        Requests requests,
        Tokens tokens,
        @Nullable Double durationS,
        @Nullable Double requestsPerS,
        @Nullable Double outputTokensPerS,
        @Nullable Double totalTokensPerS,
        @Nullable Double peakOutputTokensPerS,
        @Nullable Summary roundOutputTokensPerS,
        @Nullable Goodput goodput,
        Map<String, @Nullable Summary> metrics,
        Map<String, @Nullable Summary> perRequest,
        Map<String, Tier> tiers,
        @Nullable ServerView server,
        @Nullable ClientHealth client,
        List<Failure> errors,
        @FreeText List<String> warnings) {

    public record Requests(long completed, long failed) {}

    public record Tokens(
            @Nullable Long input, long output, @Nullable Long cached) {}

    public record Failure(String message, long count) {}

    /**
     * The requests that kept every ceiling.
     *
     * @param share of all requests, failed ones included
     * @param kept whether that share reaches the attainment asked for
     */
    public record Goodput(long requests, double share, double requestsPerS, double outputTokensPerS, boolean kept) {}

    public record Tier(
            Requests requests,
            Tokens tokens,
            Map<String, @Nullable Summary> metrics,
            Map<String, @Nullable Summary> perRequest) {}

    public @Nullable Summary metric(Metric metric) {
        return metrics.get(metric.key());
    }
}
