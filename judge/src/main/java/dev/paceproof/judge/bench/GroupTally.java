package dev.paceproof.judge.bench;

import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latencies and speeds of a group of requests: one tier, or all. */
final class GroupTally {
    private static final List<RequestRates> RATES = List.of(RequestRates.values());

    private final Measures measures = new Measures();
    private final List<Distribution> rates =
            Stream.generate(Distribution::new).limit(RATES.size()).toList();

    void add(RequestRecord request) {
        measures.add(request);
        if (request.completed()) {
            for (int i = 0; i < RATES.size(); i++) {
                double value = RATES.get(i).of(request);
                if (Double.isFinite(value)) {
                    rates.get(i).add(value);
                }
            }
        }
    }

    Measures measures() {
        return measures;
    }

    long outputTokens() {
        return measures.outputTokens();
    }

    Figures.Tier figures() {
        Map<String, @Nullable Summary> perRequest = new LinkedHashMap<>();
        for (int i = 0; i < RATES.size(); i++) {
            perRequest.put(RATES.get(i).key(), rates.get(i).summary());
        }
        return new Figures.Tier(
                new Figures.Requests(measures.completed(), measures.failed()),
                new Figures.Tokens(measures.inputTokens(), measures.outputTokens(), measures.cachedTokens()),
                measures.summaries(),
                perRequest);
    }
}
