package dev.paceproof.judge.bench;

import dev.paceproof.judge.result.bench.Figures;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts failures by message. Messages can hold a request's id, so only so many different ones are kept. */
final class ErrorTally {
    private static final int MOST_MESSAGES = 20;
    private static final String OTHERS = "other errors; requests.jsonl has each";

    private final Map<String, Long> counts = new LinkedHashMap<>();

    void add(String message, long count) {
        counts.merge(counts.size() < MOST_MESSAGES || counts.containsKey(message) ? message : OTHERS, count, Long::sum);
    }

    List<Figures.Failure> commonestFirst() {
        return counts.entrySet().stream()
                .map(entry -> new Figures.Failure(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(Figures.Failure::count).reversed())
                .toList();
    }
}
