package dev.paceproof.judge.bench;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.result.bench.LoadSummary;
import dev.paceproof.judge.stats.Summary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sums up the requests of a trial as a bench would. */
public final class LoadSummaries {
    private LoadSummaries() {}

    /** The phases are those in which the requests were sent. The version is that of the bench's rules which the trial's judge goes by. */
    public static LoadSummary of(
            List<RequestRecord> requests, List<PhaseRecord> phases, @Nullable Capabilities engine, int benchVersion) {
        GroupTally tally = new GroupTally();
        requests.forEach(tally::add);
        Figures.Tier figures = tally.figures();
        Map<String, @Nullable Summary> summaries = new LinkedHashMap<>(figures.metrics());
        summaries.putAll(figures.perRequest());
        Map<String, Double> counters = new TreeMap<>();
        phases.forEach(
                phase -> phase.serverCounters().forEach((name, moved) -> counters.merge(name, moved, Double::sum)));
        return new LoadSummary(
                summaries, ServerCounters.view(counters, figures.requests().completed(), engine, benchVersion));
    }
}
