package dev.paceproof.cli.calibrate.simulated;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.search.GivingUp;
import dev.paceproof.judge.speed.ErrorShares;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.Verdict;
import dev.paceproof.trial.tuning.Point;
import dev.paceproof.trial.tuning.Tried;
import dev.paceproof.trial.tuning.TuneSearch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** Tunings of simulated spaces in 60 launches, the proof's included, at 2% noise. */
public record TuneCalibration(int trials, long seed) {
    private static final int LAUNCHES = 60;
    private static final Policy POLICY = Policy.defaults(Policy.Requirement.FASTER);

    /** @param shortfall how much longer the winner takes than the best; infinite with no proven winner */
    private record Outcome(double shortfall, int launches, boolean idleFlag) {}

    /** For a peer to search too. */
    public List<SimulatedSpace> spaces() {
        return IntStream.range(0, trials)
                .mapToObj(trial -> SimulatedSpace.draw(new Random(Seeds.derive(seed, "space", trial))))
                .toList();
    }

    public List<SearchRow> run() {
        List<SimulatedSpace> spaces = spaces();
        List<Outcome> outcomes = IntStream.range(0, trials)
                .parallel()
                .mapToObj(trial -> tune(spaces.get(trial), Seeds.derive(seed, "tune", trial)))
                .toList();
        double near = outcomes.stream().filter(each -> each.shortfall() <= 0.03).count() / (double) trials;
        double launches = requireNonNull(Summary.medianOf(outcomes.stream().map(each -> (double) each.launches())));
        String scenario = "186,624 combinations, with interactions and crashes";
        return List.of(
                new SearchRow(
                        "tune",
                        scenario,
                        "a proven winner within 3% of the best; median launches",
                        near,
                        launches,
                        "at least 90%, in 60",
                        near >= 0.9),
                new SearchRow(
                        "tune",
                        scenario,
                        "no proven winner",
                        outcomes.stream()
                                        .filter(each -> Double.isInfinite(each.shortfall()))
                                        .count()
                                / (double) trials,
                        launches,
                        "",
                        null),
                new SearchRow(
                        "tune",
                        scenario,
                        "the winner keeps a flag that does nothing",
                        outcomes.stream().filter(Outcome::idleFlag).count() / (double) trials,
                        launches,
                        "",
                        null));
    }

    private static Outcome tune(SimulatedSpace space, long seed) {
        DoubleSupplier noise = Noise.NORMAL.launches(new Random(seed));
        Point baseline = space.shape().baseline();
        double reference = space.logTime(baseline) + noise.getAsDouble();
        Map<Point, Tried> tried =
                new LinkedHashMap<>(Map.of(baseline, new Tried(baseline, List.of(0.0), Tried.Fate.SOUND)));
        for (int launches = 1; ; launches++) {
            TuneSearch search = new TuneSearch(space.shape(), List.copyOf(tried.values()), seed);
            Optional<Point> next =
                    search.next(LAUNCHES - launches - search.launchesToKeep(2 * POLICY.minPairs(), LAUNCHES));
            if (next.isEmpty()) {
                Point winner = search.winner(POLICY.minGain()).orElse(baseline);
                SimulatedPairs proof = SimulatedPairs.run(
                        new GivingUp(
                                RuleSets.RELEASED.latest().stopping(),
                                ErrorShares.divisor(1),
                                logRatio -> logRatio < 0),
                        POLICY,
                        noise,
                        Math.exp(space.logTime(baseline)),
                        Math.exp(space.logTime(winner)));
                boolean proven = proof.verdict() == Verdict.FASTER && launches + proof.launches() <= LAUNCHES;
                return new Outcome(
                        proven ? Math.expm1(space.logTime(winner) - space.bestLogTime()) : Double.POSITIVE_INFINITY,
                        Math.min(LAUNCHES, launches + proof.launches()),
                        IntStream.range(0, winner.levels().size())
                                .anyMatch(factor -> winner.level(factor) > 0 && !space.matters(factor)));
            }
            Point point = next.get();
            List<Double> ratios =
                    new ArrayList<>(tried.getOrDefault(point, new Tried(point, List.of(), Tried.Fate.SOUND))
                            .logRatios());
            if (space.fate(point) == Tried.Fate.SOUND) {
                ratios.add(reference - space.logTime(point) - noise.getAsDouble());
            }
            tried.put(point, new Tried(point, ratios, space.fate(point)));
        }
    }
}
