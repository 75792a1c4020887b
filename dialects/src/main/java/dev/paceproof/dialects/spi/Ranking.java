package dev.paceproof.dialects.spi;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The baseline's view of one position of an answer.
 *
 * @param top its likeliest tokens, best first; empty where its own choice was the token emitted
 * @param emittedLogprob an upper bound where the emitted token was too unlikely to be listed
 */
public record Ranking(List<Entry> top, double emittedLogprob) {
    public static final Ranking AGREED = new Ranking(List.of(), 0);

    /** Stands for a probability of zero, which JSON cannot hold. */
    private static final double LOWEST_LOGPROB = -100;

    public record Entry(int id, double logprob) {
        public static Entry of(int id, JsonNode logprob) {
            return new Entry(id, logprob.isNumber() ? Math.max(LOWEST_LOGPROB, logprob.doubleValue()) : LOWEST_LOGPROB);
        }
    }

    /** With each token once, and without one that is listed only because it was emitted. */
    public Ranking limitedTo(int count) {
        Set<Integer> seen = new HashSet<>();
        return new Ranking(
                top.stream().filter(entry -> seen.add(entry.id())).limit(count).toList(), emittedLogprob);
    }

    public boolean lists(int id) {
        return top.stream().anyMatch(entry -> entry.id() == id);
    }

    public static Ranking of(Stream<Entry> listed, int emitted) throws IOException {
        List<Entry> top = listed.sorted(
                        Comparator.comparingDouble(Entry::logprob).reversed())
                .toList();
        if (top.isEmpty()) {
            throw new IOException("a position came with no log-probabilities");
        }
        return new Ranking(
                top,
                top.stream()
                        .filter(entry -> entry.id() == emitted)
                        .findFirst()
                        .orElse(top.getLast())
                        .logprob());
    }
}
