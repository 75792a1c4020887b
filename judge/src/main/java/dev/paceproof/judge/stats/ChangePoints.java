package dev.paceproof.judge.stats;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds where a series moves to another level, by binary segmentation. Levels are medians, and the noise is taken from the
 * differences between neighbours, so neither a lone outlier nor the steps themselves hide or make one.
 */
public final class ChangePoints {
    private static final double STANDARD_ERRORS = 5;
    private static final double LEAST_NOISE = 0.01;
    private static final int SHORTEST_LEVEL = 2;

    private ChangePoints() {}

    /** The index at which each new level begins. The values are above zero. */
    public static List<Integer> of(List<Double> values) {
        List<Double> logs = values.stream().map(StrictMath::log).toList();
        double noise = logs.size() < 2
                ? 0
                : 1.05
                        * median(IntStream.range(1, logs.size())
                                .mapToObj(i -> Math.abs(logs.get(i) - logs.get(i - 1)))
                                .toList());
        // Few differences can be small by chance.
        return split(logs, 0, logs.size(), Math.max(LEAST_NOISE, noise * (1 + 4.0 / Math.max(1, logs.size()))));
    }

    private static List<Integer> split(List<Double> logs, int from, int to, double noise) {
        return IntStream.rangeClosed(from + SHORTEST_LEVEL, to - SHORTEST_LEVEL)
                .boxed()
                .min(Comparator.comparingDouble(at -> spread(logs.subList(from, at)) + spread(logs.subList(at, to))))
                .filter(at -> Math.abs(level(logs.subList(from, at), logs.subList(at, to))
                                        - level(logs.subList(at, to), logs.subList(from, at)))
                                * Math.sqrt((at - from) * (double) (to - at) / (to - from))
                        > STANDARD_ERRORS * noise)
                .map(at -> Stream.of(split(logs, from, at, noise), List.of(at), split(logs, at, to, noise))
                        .flatMap(List::stream)
                        .toList())
                .orElse(List.of());
    }

    /** Of two values, the one nearer the other level counts, since the other may be an outlier. */
    private static double level(List<Double> part, List<Double> other) {
        double across = median(other);
        return part.size() > SHORTEST_LEVEL
                ? median(part)
                : Collections.min(part, Comparator.comparingDouble(value -> Math.abs(value - across)));
    }

    private static double spread(List<Double> part) {
        double middle = median(part);
        return part.stream().mapToDouble(value -> Math.abs(value - middle)).sum();
    }

    private static double median(List<Double> values) {
        double[] sorted = values.stream().mapToDouble(value -> value).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
