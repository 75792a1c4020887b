package dev.paceproof.cli.calibrate.simulated;

import dev.paceproof.trial.tuning.Point;
import dev.paceproof.trial.tuning.Space;
import dev.paceproof.trial.tuning.Tried;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A made-up engine's flags: five numbers with five values each and three choices, which with the baseline's own levels make
 * 186,624 combinations. Six or seven matter, by 4% to 16% each. Three pairs interact. Two of the numbers together run out of
 * memory where both are high, and one choice has a level that crashes.
 *
 * @param effects the logarithm of each level's time, by factor
 * @param pairs a further term for each two levels
 * @param memory the two factors whose levels may not add up to more than {@code memoryLimit}
 * @param crash the factor and the level that do not start
 */
public record SimulatedSpace(
        List<List<Double>> effects, List<Pair> pairs, List<Integer> memory, int memoryLimit, List<Integer> crash) {
    private static final int NUMBERS = 5;
    private static final int[] LEVELS = {6, 6, 6, 6, 6, 4, 3, 2};

    public record Pair(int first, int second, List<List<Double>> terms) {}

    static SimulatedSpace draw(Random random) {
        List<Integer> order =
                IntStream.range(0, LEVELS.length).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(order, random);
        List<Integer> matter = order.subList(0, 6 + random.nextInt(2));
        List<List<Double>> effects = new ArrayList<>();
        List<double[]> places = new ArrayList<>();
        for (int factor = 0; factor < LEVELS.length; factor++) {
            boolean number = factor < NUMBERS;
            // A number's default lies anywhere among its values. Each choice has a place of its own.
            double[] place = IntStream.range(0, LEVELS[factor])
                    .mapToDouble(level -> number && level > 0 ? (level - 1) / 4.0 : random.nextDouble())
                    .toArray();
            double best = random.nextDouble(-0.1, 1.1);
            double[] shape = DoubleStream.of(place)
                    .map(at -> number ? Math.pow(Math.abs(at - best), 1.5) : at)
                    .toArray();
            DoubleSummaryStatistics range = DoubleStream.of(shape).summaryStatistics();
            double size = matter.contains(factor) ? random.nextDouble(0.04, 0.16) : 0;
            effects.add(DoubleStream.of(shape)
                    .mapToObj(value -> size * (value - range.getMin()) / (range.getMax() - range.getMin()))
                    .toList());
            places.add(place);
        }
        List<Pair> pairs = IntStream.range(0, 3)
                .mapToObj(i -> {
                    double size = random.nextDouble(0.03, 0.08) * (random.nextBoolean() ? 2 : -2);
                    return new Pair(
                            matter.get(i),
                            matter.get(i + 1 + i / 2),
                            DoubleStream.of(places.get(matter.get(i)))
                                    .mapToObj(one -> DoubleStream.of(places.get(matter.get(i + 1 + i / 2)))
                                            .mapToObj(other -> size * (one - 0.5) * (other - 0.5))
                                            .toList())
                                    .toList());
                })
                .toList();
        int hungry = random.nextInt(NUMBERS);
        return new SimulatedSpace(
                effects, pairs, List.of(hungry, (hungry + 1) % NUMBERS), 7, List.of(NUMBERS, 1 + random.nextInt(3)));
    }

    Space shape() {
        return new Space(IntStream.range(0, LEVELS.length)
                .mapToObj(factor -> new Space.Factor(LEVELS[factor], factor < NUMBERS))
                .toList());
    }

    Tried.Fate fate(Point point) {
        return point.level(crash.getFirst()) == crash.getLast()
                ? Tried.Fate.OUT
                : point.level(memory.getFirst()) + point.level(memory.getLast()) > memoryLimit
                        ? Tried.Fate.OUT_OF_MEMORY
                        : Tried.Fate.SOUND;
    }

    double logTime(Point point) {
        double sum = 0;
        for (int factor = 0; factor < LEVELS.length; factor++) {
            sum += effects.get(factor).get(point.level(factor));
        }
        for (Pair pair : pairs) {
            sum += pair.terms().get(point.level(pair.first())).get(point.level(pair.second()));
        }
        return sum;
    }

    double bestLogTime() {
        return best(shape().baseline(), 0);
    }

    private double best(Point point, int factor) {
        return factor == LEVELS.length
                ? (fate(point) == Tried.Fate.SOUND ? logTime(point) : Double.POSITIVE_INFINITY)
                : IntStream.range(0, LEVELS[factor])
                        .mapToDouble(level -> best(point.with(factor, level), factor + 1))
                        .min()
                        .orElseThrow();
    }

    boolean matters(int factor) {
        return effects.get(factor).stream().anyMatch(effect -> effect != 0);
    }
}
