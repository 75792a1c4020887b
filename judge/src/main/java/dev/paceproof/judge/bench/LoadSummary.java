package dev.paceproof.judge.bench;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.stats.Summary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The figures of some requests, by the names that a bench gives them.
 *
 * @param summaries every latency, and every length and speed of a single request
 * @param server null where the engine publishes no counters
 */
public record LoadSummary(
        @JsonAnyGetter Map<String, @Nullable Summary> summaries,
        @Nullable ServerView server) {
    /** The phases are those in which the requests were sent. */
    public static LoadSummary of(
            List<RequestRecord> requests, List<PhaseRecord> phases, @Nullable Capabilities engine) {
        GroupTally tally = new GroupTally();
        requests.forEach(tally::add);
        Figures.Tier figures = tally.figures();
        Map<String, @Nullable Summary> summaries = new LinkedHashMap<>(figures.metrics());
        summaries.putAll(figures.perRequest());
        Map<String, Double> counters = new TreeMap<>();
        phases.forEach(
                phase -> phase.serverCounters().forEach((name, moved) -> counters.merge(name, moved, Double::sum)));
        return new LoadSummary(
                summaries, ServerCounters.view(counters, figures.requests().completed(), engine));
    }

    public @Nullable Double mean(String key) {
        Summary summary = summaries.get(key);
        return summary == null ? null : summary.mean();
    }

    public @Nullable Double median(String key) {
        Summary summary = summaries.get(key);
        return summary == null ? null : summary.median();
    }
}
