package dev.paceproof.cli.calibrate.simulated;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.LaunchOrder;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Runs the real stopping rule, in the real order of launches, on simulated times under the default policy. */
public final class JudgeCalibration {
    /** The README's promise. The interval alone guarantees 5%, and only under its assumptions. */
    static final double MOST_FALSE_WINS = 0.01;

    static final String TARGET = "at most 1%";

    /**
     * One scenario's outcome.
     *
     * @param share of the trials that ended in the verdicts counted
     * @param met null for a scenario that has no target
     */
    public record Row(
            String scenario,
            String counted,
            double share,
            double medianPairs,
            String target,
            @Nullable Boolean met) {}

    private record Tally(double share, double medianPairs) {}

    private final int trials;
    private final long seed;

    public JudgeCalibration(int trials, long seed) {
        this.trials = trials;
        this.seed = seed;
    }

    public List<Row> run() {
        Policy faster = Policy.defaults(Policy.Requirement.FASTER);
        Policy notSlower = Policy.defaults(Policy.Requirement.NOT_SLOWER);
        List<Row> rows = new ArrayList<>();
        for (Noise noise : Noise.values()) {
            Tally wins = passes(faster, noise, _ -> 1);
            rows.add(row(
                    "no gain; " + noise.description(), "false faster", wins, TARGET, wins.share() <= MOST_FALSE_WINS));
        }
        Tally edge = passes(faster, Noise.NORMAL, _ -> 1 - faster.minGain());
        rows.add(row(
                "a gain of exactly min_gain; normal, 2%",
                "false faster", edge, TARGET, edge.share() <= MOST_FALSE_WINS));
        Tally found = passes(faster, Noise.NORMAL, _ -> 0.95);
        rows.add(row(
                "a 5% gain; normal, 2%",
                "faster", found, "at least 95%, in 10 pairs", found.share() >= 0.95 && found.medianPairs() <= 10));
        Tally same = passes(notSlower, Noise.NORMAL, _ -> 1);
        rows.add(row(
                "identical sides, --require not-slower; normal, 2%",
                "passed", same, "at least 95%", same.share() >= 0.95));
        Tally missed = passes(faster, Noise.NORMAL, random -> random.nextInt(10) == 0 ? 3 : 0.9);
        rows.add(row(
                "10% less time, but 3 times as long in one launch of ten: slower on average",
                "faster", missed, "none: a known miss", null));
        return rows;
    }

    private static Row row(String scenario, String counted, Tally tally, String target, @Nullable Boolean met) {
        return new Row(scenario, counted, tally.share(), tally.medianPairs(), target, met);
    }

    /** The function gives a candidate launch's true time, the baseline's being 1. */
    private Tally passes(Policy policy, Noise noise, ToDoubleFunction<Random> candidateTime) {
        Distribution lengths = new Distribution();
        int passed = 0;
        for (int trial = 0; trial < trials; trial++) {
            long trialSeed = Seeds.derive(seed, noise.name(), trial);
            Random random = new Random(trialSeed);
            DoubleSupplier launches = noise.launches(random);
            List<PairTimes> pairs = new ArrayList<>();
            Optional<Verdict> verdict = Optional.empty();
            while (verdict.isEmpty()) {
                double first = Math.exp(launches.getAsDouble());
                double second = Math.exp(launches.getAsDouble());
                double factor = candidateTime.applyAsDouble(random);
                boolean baselineFirst =
                        LaunchOrder.of(trialSeed, pairs.size()).getFirst().equals(Side.BASELINE);
                pairs.add(
                        baselineFirst ? new PairTimes(first, second * factor) : new PairTimes(second, first * factor));
                verdict = RuleSets.RELEASED.latest().stopping().look(pairs, policy, false);
            }
            passed += verdict.get().exitStatus() == 0 ? 1 : 0;
            lengths.add(pairs.size());
        }
        return new Tally(passed / (double) trials, lengths.percentiles(50)[0]);
    }
}
