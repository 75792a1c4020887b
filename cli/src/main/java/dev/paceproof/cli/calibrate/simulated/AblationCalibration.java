package dev.paceproof.cli.calibrate.simulated;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.judge.ablation.Finals;
import dev.paceproof.judge.ablation.Seating;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.Distribution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the real finals, in the real order of launches, on the simulated times of twelve variants. */
public final class AblationCalibration {
    private static final int VARIANTS = 12;
    private static final int FINALISTS = 2;
    private static final String AHEAD = "v0";

    /** One scenario's outcome. The launches include the screen's. */
    public record Row(
            String scenario, String counted, double share, double medianLaunches, String target, boolean met) {}

    /** The shares are of all trials. */
    private record Tally(double aheadNamed, double anyNamed, double medianLaunches) {}

    private final Policy policy = Policy.defaults(Policy.Requirement.FASTER);
    private final int trials;
    private final long seed;

    public AblationCalibration(int trials, long seed) {
        this.trials = trials;
        this.seed = seed;
    }

    public List<Row> run() {
        Tally found = tally(Noise.NORMAL, 0.9);
        List<Row> rows = new ArrayList<>(List.of(new Row(
                "one of 12 is 10% ahead; " + Noise.NORMAL.description(),
                "named it",
                found.aheadNamed(),
                found.medianLaunches(),
                "at least 95%, in 24 launches",
                found.aheadNamed() >= 0.95 && found.medianLaunches() <= 24)));
        for (Noise noise : Noise.values()) {
            Tally none = tally(noise, 1);
            rows.add(new Row(
                    "none is ahead; " + noise.description(),
                    "named one",
                    none.anyNamed(),
                    none.medianLaunches(),
                    JudgeCalibration.TARGET,
                    none.anyNamed() < JudgeCalibration.MOST_FALSE_WINS));
        }
        return rows;
    }

    private Tally tally(Noise noise, double aheadTime) {
        Distribution lengths = new Distribution();
        int ahead = 0;
        int any = 0;
        for (int trial = 0; trial < trials; trial++) {
            long trialSeed = Seeds.derive(seed, "ablation " + noise.name(), trial);
            Random random = new Random(trialSeed);
            DoubleSupplier scatter = noise.launches(random);
            int[] launches = {0};
            Optional<String> winner = ablate(trialSeed, random, side -> {
                launches[0]++;
                return Math.exp(scatter.getAsDouble()) * (side.equals(AHEAD) ? aheadTime : 1);
            });
            ahead += winner.equals(Optional.of(AHEAD)) ? 1 : 0;
            any += winner.isPresent() ? 1 : 0;
            lengths.add(launches[0]);
        }
        return new Tally(ahead / (double) trials, any / (double) trials, lengths.percentiles(50)[0]);
    }

    /** The function launches a side, and gives its time. */
    private Optional<String> ablate(long trialSeed, Random random, ToDoubleFunction<String> launch) {
        List<String> labels = new ArrayList<>(
                IntStream.range(0, VARIANTS).mapToObj(i -> "v" + i).toList());
        Collections.shuffle(labels, random);
        double opening = launch.applyAsDouble(Side.BASELINE);
        double[] screens = labels.stream().mapToDouble(launch).toArray();
        double baseline = Math.sqrt(opening * launch.applyAsDouble(Side.BASELINE));
        List<Finals.Contender> contenders = IntStream.range(0, VARIANTS)
                .mapToObj(i -> new Finals.Contender(labels.get(i), Math.log(baseline / screens[i]), new ArrayList<>()))
                .toList();
        List<List<String>> orders = new ArrayList<>();
        while (true) {
            Finals finals = new Finals(
                    contenders,
                    Seating.inTurn(FINALISTS, true, contenders, VARIANTS),
                    RuleSets.RELEASED.latest().stopping(),
                    policy,
                    false);
            List<String> waiting = finals.toPair();
            if (waiting.isEmpty()) {
                return finals.winner();
            }
            orders.add(RuleSets.RELEASED
                    .latest()
                    .order(
                            trialSeed,
                            orders,
                            Stream.concat(Stream.of(Side.BASELINE), waiting.stream())
                                    .toList()));
            Map<String, Double> times = new HashMap<>();
            orders.getLast().forEach(side -> times.put(side, launch.applyAsDouble(side)));
            contenders.stream()
                    .filter(contender -> times.containsKey(contender.label()))
                    .forEach(contender -> contender
                            .pairs()
                            .add(new PairTimes(
                                    requireNonNull(times.get(Side.BASELINE)),
                                    requireNonNull(times.get(contender.label())))));
        }
    }
}
