package dev.paceproof.judge.result.bench;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.paceproof.judge.stats.Summary;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures of some requests, by the names that a bench gives them.
 *
 * @param summaries every latency, and every length and speed of a single request
 * @param server null where the engine publishes no counters
 */
public record LoadSummary(
        @JsonAnyGetter @JsonAnySetter Map<String, @Nullable Summary> summaries,
        @Nullable ServerView server) {

    public @Nullable Double mean(String key) {
        Summary summary = summaries.get(key);
        return summary == null ? null : summary.mean();
    }

    public @Nullable Double median(String key) {
        Summary summary = summaries.get(key);
        return summary == null ? null : summary.median();
    }
}
