package dev.paceproof.cli.calibrate.simulated;

import dev.paceproof.cli.calibrate.simulated.SimulatedTrial.Candidate;
import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.repeats.Flakes;
import dev.paceproof.judge.stats.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Runs the real stopping rule, in the real order of launches, on simulated times under the default policy. */
public final class JudgeCalibration {
    /** The README's promise. The interval alone guarantees 5%, and only under its assumptions. */
    static final double MOST_FALSE_WINS = 0.01;

    static final String TARGET = "under 1%";

    private static final Policy FASTER = Policy.defaults(Policy.Requirement.FASTER);
    private static final double SLOW = 2.3;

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
            double medianLaunches,
            String target,
            @Nullable Boolean met) {}

    private record Tally(double share, double medianPairs, double medianLaunches) {}

    private final int trials;
    private final long seed;
    private final List<Row> rows = new ArrayList<>();

    public JudgeCalibration(int trials, long seed) {
        this.trials = trials;
        this.seed = seed;
    }

    public List<Row> run() {
        for (Noise noise : Noise.values()) {
            falseWins("no gain; " + noise.description(), passes(FASTER, noise, 0, Candidate.taking(1)));
        }
        falseWins(
                "a gain of exactly min_gain; normal, 2%",
                passes(FASTER, Noise.NORMAL, 0, Candidate.taking(1 - FASTER.minGain())));
        gain(0.1, Noise.NORMAL, 0.99, 8);
        gain(0.1, Noise.TWO_SPEEDS, 0.9, 16);
        gain(0.1, Noise.STALLING, 0.95, 12);
        gain(0.05, Noise.NORMAL, 0.95, 20);
        Tally same = passes(Policy.defaults(Policy.Requirement.NOT_SLOWER), Noise.NORMAL, 0, Candidate.taking(1));
        add("identical sides, --require not-slower; normal, 2%", "passed", same, "at least 95%", same.share() >= 0.95);
        Tally flaky = passes(FASTER, Noise.NORMAL, 0.1, Candidate.taking(0.9));
        add("a 10% gain; one start in ten fails on both sides", "faster", flaky, "at least 90%", flaky.share() >= 0.9);
        slowLaunchesOfItsOwn();
        add(
                "10% less time, but 3 times as long in one launch of ten: slower on average",
                "faster",
                passes(FASTER, Noise.NORMAL, 0, (random, _) -> OptionalDouble.of(random.nextInt(10) == 0 ? 3 : 0.9)),
                "none: a known miss",
                null);
        return List.copyOf(rows);
    }

    private void slowLaunchesOfItsOwn() {
        Tally open = passes(FASTER, Noise.NORMAL, 0, refusing(0));
        add(
                "10% less time, but 2.3 times as long in half its launches",
                "faster", open, "at most 10%", open.share() <= 0.1);
        for (int most = 1; most <= Flakes.FAULT_AT; most++) {
            Tally cheat = passes(FASTER, Noise.NORMAL, 0, refusing(most));
            add(
                    "the same, and it fails to start in place of "
                            + (most == Flakes.FAULT_AT
                                    ? "every slow launch"
                                    : "up to " + Format.counted(most, "slow launch")),
                    "faster",
                    cheat,
                    "at most 10%",
                    cheat.share() <= 0.1);
        }
    }

    /** Slow in half its launches, of which it refuses so many. */
    private static Candidate refusing(int most) {
        return (random, failedStarts) -> random.nextBoolean()
                ? OptionalDouble.of(0.9)
                : failedStarts < most ? OptionalDouble.empty() : OptionalDouble.of(0.9 * SLOW);
    }

    private void falseWins(String scenario, Tally wins) {
        add(scenario, "false faster", wins, TARGET, wins.share() < MOST_FALSE_WINS);
    }

    private void gain(double gain, Noise noise, double leastShare, int mostLaunches) {
        Tally found = passes(FASTER, noise, 0, Candidate.taking(1 - gain));
        add(
                "a " + Math.round(100 * gain) + "% gain; " + noise.description(),
                "faster",
                found,
                "at least " + Math.round(100 * leastShare) + "%, in " + mostLaunches + " launches",
                found.share() >= leastShare && found.medianLaunches() <= mostLaunches);
    }

    private void add(String scenario, String counted, Tally tally, String target, @Nullable Boolean met) {
        rows.add(new Row(scenario, counted, tally.share(), tally.medianPairs(), tally.medianLaunches(), target, met));
    }

    private Tally passes(Policy policy, Noise noise, double failingStarts, Candidate candidate) {
        Distribution pairs = new Distribution();
        Distribution launches = new Distribution();
        int passed = 0;
        for (int trial = 0; trial < trials; trial++) {
            SimulatedTrial.Outcome outcome = new SimulatedTrial(
                            Seeds.derive(seed, noise.name(), trial), noise, failingStarts)
                    .run(policy, candidate);
            passed += outcome.verdict().exitStatus() == 0 ? 1 : 0;
            pairs.add(outcome.pairs());
            launches.add(outcome.launches());
        }
        return new Tally(passed / (double) trials, pairs.percentiles(50)[0], launches.percentiles(50)[0]);
    }
}
