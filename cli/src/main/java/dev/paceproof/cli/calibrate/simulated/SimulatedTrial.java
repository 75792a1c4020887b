package dev.paceproof.cli.calibrate.simulated;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.judge.repeats.Flakes;
import dev.paceproof.judge.rules.RuleSet;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.DoubleSupplier;

/** One comparison of simulated launches, under the latest judge's order of launches, bound on failed starts and stopping rule. */
final class SimulatedTrial {
    /** What a candidate's launch does, given how many of its starts have failed so far. */
    interface Candidate {
        /** Its true time, the baseline's being 1. Nothing is a failed start. */
        OptionalDouble launch(Random random, int failedStarts);

        static Candidate taking(double time) {
            return (_, _) -> OptionalDouble.of(time);
        }
    }

    record Outcome(Verdict verdict, int pairs, int launches) {}

    private final RuleSet rules = RuleSets.RELEASED.latest();
    private final long seed;
    private final Random random;
    private final DoubleSupplier noise;
    private final double failingStarts;
    private final Map<String, Integer> failedStarts = new HashMap<>();
    private int launches;

    /** That share of both sides' starts fails, whatever the launch would have been. */
    SimulatedTrial(long seed, Noise noise, double failingStarts) {
        this.seed = seed;
        this.random = new Random(seed);
        this.noise = noise.launches(random);
        this.failingStarts = failingStarts;
    }

    Outcome run(Policy policy, Candidate candidate) {
        List<PairTimes> pairs = new ArrayList<>();
        Optional<Verdict> verdict = Optional.empty();
        while (verdict.isEmpty()) {
            int candidateBefore = failed(Side.CANDIDATE);
            int baselineBefore = failed(Side.BASELINE);
            Map<String, Double> times = new HashMap<>();
            for (String side : rules.order(seed, pairs.size())) {
                boolean baseline = side.equals(Side.BASELINE);
                OptionalDouble time = launch(side, baseline ? Candidate.taking(1) : candidate);
                if (time.isEmpty()) {
                    return new Outcome(baseline ? Verdict.INVALID : Verdict.INCORRECT, pairs.size(), launches);
                }
                times.put(side, time.getAsDouble());
            }
            pairs.add(new PairTimes(
                    requireNonNull(times.get(Side.BASELINE)),
                    requireNonNull(times.get(Side.CANDIDATE)),
                    failed(Side.CANDIDATE) - candidateBefore,
                    failed(Side.BASELINE) - baselineBefore));
            verdict = rules.stopping().look(pairs, policy, false);
        }
        return new Outcome(verdict.get(), pairs.size(), launches);
    }

    /** Nothing once a failed start is the side's fault. */
    private OptionalDouble launch(String side, Candidate engine) {
        while (failed(side) < Flakes.FAULT_AT) {
            launches++;
            double factor = Math.exp(noise.getAsDouble());
            OptionalDouble time = engine.launch(random, failed(side));
            if (time.isPresent() && random.nextDouble() >= failingStarts) {
                return OptionalDouble.of(factor * time.getAsDouble());
            }
            failedStarts.merge(side, 1, Integer::sum);
        }
        return OptionalDouble.empty();
    }

    private int failed(String side) {
        return failedStarts.getOrDefault(side, 0);
    }
}
