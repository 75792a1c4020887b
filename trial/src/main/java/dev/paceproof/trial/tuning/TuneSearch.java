package dev.paceproof.trial.tuning;

import dev.paceproof.evidence.seeds.Seeds;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses the combination to launch next: a few at random, then the one with the highest expected improvement that is
 * likely to run, and at the last the likeliest winner and that winner without its weakest flags.
 *
 * <p>Every flag is charged a little, so one that does not pay for itself is dropped.
 */
public final class TuneSearch {
    public static final int REFINING_LAUNCHES = 5;

    private static final double PRICE_OF_A_FLAG = 0.005;
    private static final int OPENING_LAUNCHES = 5;
    private static final int STARTS = 6;

    /** A gain this many times the scatter is proved in the fewest pairs. */
    private static final double CLEAR_GAIN = 8;

    /** The surrogate is fitted to few launches, and is surer than it should be. Widening its doubt keeps the search exploring. */
    private static final double DOUBT_FACTOR = 4;

    private final Space space;
    private final List<Tried> tried;
    private final Surrogate surrogate;
    private final FailureModel failures;
    private final Random random;
    private final List<Point> ranking;

    /** What has been tried includes the baseline. */
    public TuneSearch(Space space, List<Tried> tried, long seed) {
        this.space = space;
        this.tried = tried;
        surrogate = new Surrogate(space, tried);
        failures = new FailureModel(space, tried);
        random = new Random(Seeds.derive(
                seed,
                "tuning",
                tried.stream()
                        .mapToInt(each -> Math.max(1, each.logRatios().size()))
                        .sum()));
        Map<Point, Double> worths = new LinkedHashMap<>();
        tried.stream()
                .filter(each -> each.fate() == Tried.Fate.SOUND)
                .forEach(each -> worths.put(each.point(), worth(each.point())));
        ranking = worths.entrySet().stream()
                .sorted(Map.Entry.<Point, Double>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    private double worth(Point point) {
        return surrogate.predict(point).mean() - PRICE_OF_A_FLAG * point.changes();
    }

    public List<Point> leaders(int count) {
        return ranking.stream().limit(count).toList();
    }

    /** The best combination that has run, unless it is not expected to beat the baseline by that much. */
    public Optional<Point> winner(double leastLogGain) {
        return Optional.of(ranking.getFirst()).filter(best -> gain(best) > leastLogGain);
    }

    private double gain(Point point) {
        return surrogate.predict(point).mean()
                - surrogate.predict(space.baseline()).mean();
    }

    /** How many launches to keep back for the proof, out of the whole budget. A small gain needs more than the fewest. */
    public int launchesToKeep(int fewest, int budget) {
        double needed = fewest * CLEAR_GAIN * surrogate.noise() / Math.max(1e-3, gain(ranking.getFirst()));
        // A decision comes after every second pair.
        return Math.clamp(4 * Math.round(needed / 4), fewest, Math.max(fewest, budget * 2 / 5));
    }

    /** Nothing when the search is over. */
    public Optional<Point> next(int launchesLeft) {
        if (launchesLeft <= 0) {
            return Optional.empty();
        }
        if (tried.size() <= OPENING_LAUNCHES && launchesLeft > 2 * REFINING_LAUNCHES) {
            Optional<Point> opening = Stream.generate(() -> space.random(random))
                    .limit(50)
                    .filter(point -> launches(point) == 0 && failures.chanceSound(point) > 0)
                    .max(Comparator.comparingDouble(this::novelty));
            if (opening.isPresent()) {
                return opening;
            }
        }
        double toBeat = worth(ranking.getFirst());
        Point explored =
                climb(point -> launches(point) > 0 ? 0 : improvement(point, toBeat) * failures.chanceSound(point));
        boolean exhausted = launches(explored) > 0 || failures.chanceSound(explored) == 0;
        return exhausted || (launchesLeft <= REFINING_LAUNCHES && tried.size() > 2 * OPENING_LAUNCHES)
                ? refine().or(() -> Optional.of(explored).filter(_ -> !exhausted))
                : Optional.of(explored);
    }

    private Optional<Point> refine() {
        Point likeliest = climb(point -> launches(point) > 0 || failures.chanceSound(point) > 0.6
                ? (failures.chanceSound(point) == 0 ? -9 : worth(point))
                : -9);
        if (launches(likeliest) == 0) {
            return Optional.of(likeliest);
        }
        return IntStream.range(0, space.size())
                .filter(factor -> likeliest.level(factor) > 0)
                .mapToObj(factor -> likeliest.with(factor, 0))
                .filter(without -> launches(without) == 0
                        && failures.chanceSound(without) > 0.6
                        && worth(without) > worth(likeliest) - surrogate.noise())
                .max(Comparator.comparingDouble(this::worth))
                .or(() -> leaders(2).stream()
                        .filter(leader -> launches(leader) < 2)
                        .findFirst());
    }

    private int launches(Point point) {
        return tried.stream()
                .filter(each -> each.point().equals(point))
                .mapToInt(each -> Math.max(1, each.logRatios().size()))
                .sum();
    }

    private double novelty(Point point) {
        return surrogate.predict(point).deviation() * failures.chanceSound(point);
    }

    /** The mean of a normal variable's excess over the mark, with a logistic curve for its distribution function. */
    private double improvement(Point point, double toBeat) {
        Surrogate.Prediction predicted = surrogate.predict(point);
        double lead = (predicted.mean() - PRICE_OF_A_FLAG * point.changes() - toBeat)
                / (DOUBT_FACTOR * predicted.deviation());
        return predicted.deviation() * Math.log1p(Math.exp(1.7 * Math.min(lead, 100))) / 1.7;
    }

    /** Changes one factor at a time for as long as that helps, from the leaders and from random places. */
    private Point climb(ToDoubleFunction<Point> merit) {
        Map<Point, Double> known = new HashMap<>();
        Comparator<Point> byMerit =
                Comparator.comparingDouble(point -> known.computeIfAbsent(point, merit::applyAsDouble));
        return Stream.concat(
                        leaders(STARTS / 2).stream(),
                        Stream.generate(() -> space.random(random)).limit(STARTS / 2))
                .map(start -> {
                    Point here = start;
                    for (Point before = null; !here.equals(before); ) {
                        before = here;
                        for (int factor = 0; factor < space.size(); factor++) {
                            for (int level = 0;
                                    level < space.factors().get(factor).levels();
                                    level++) {
                                Point next = here.with(factor, level);
                                here = byMerit.compare(next, here) > 0 ? next : here;
                            }
                        }
                    }
                    return here;
                })
                .max(byMerit)
                .orElseThrow();
    }
}
