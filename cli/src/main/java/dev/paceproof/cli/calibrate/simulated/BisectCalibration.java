package dev.paceproof.cli.calibrate.simulated;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.seeds.Seeds;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.search.EndLevels;
import dev.paceproof.judge.search.StepLocator;
import dev.paceproof.judge.speed.StoppingRule;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Simulated bisections of 40 versions, under the rules that {@code bisect} searches and confirms by. */
public record BisectCalibration(int trials, long seed) {
    private static final int VERSIONS = 40;
    private static final Policy POLICY = Policy.defaults(Policy.Requirement.FASTER);

    /** The culprit is −1 where none was named. */
    private record Outcome(int truth, int culprit, int launches) {}

    public List<SearchRow> run() {
        List<SearchRow> rows = new ArrayList<>();
        for (Noise noise : List.of(Noise.NORMAL, Noise.STALLING, Noise.TWO_SPEEDS)) {
            for (double step : noise == Noise.NORMAL ? List.of(0.15, 0.07, 0.0) : List.of(0.15)) {
                List<Outcome> outcomes = IntStream.range(0, trials)
                        .parallel()
                        .mapToObj(trial -> bisect(new Random(Seeds.derive(seed, "bisect", trial)), noise, step))
                        .toList();
                double right = outcomes.stream()
                                .filter(each -> each.culprit() == each.truth())
                                .count()
                        / (double) trials;
                double wrong = outcomes.stream()
                                .filter(each -> each.culprit() >= 0 && each.culprit() != each.truth())
                                .count()
                        / (double) trials;
                double launches =
                        requireNonNull(Summary.medianOf(outcomes.stream().map(each -> (double) each.launches())));
                boolean aimed = noise == Noise.NORMAL && step == 0.15;
                rows.add(new SearchRow(
                        "bisect",
                        (step == 0 ? "no step" : "a step of " + Format.percent(step)) + "; " + noise.description(),
                        "right (a wrong culprit in " + Format.percent(wrong) + "); median launches",
                        right,
                        launches,
                        aimed ? "at least 95%, in 26" : "",
                        aimed ? Boolean.valueOf(right >= 0.95 && launches <= 26) : null));
            }
        }
        return rows;
    }

    private static Outcome bisect(Random random, Noise kind, double step) {
        int truth = step == 0 ? -1 : 1 + random.nextInt(VERSIONS - 1);
        IntToDoubleFunction time = version -> version >= truth ? 1 + step : 1;
        DoubleSupplier noise = kind.launches(random);
        StoppingRule rule = RuleSets.RELEASED.latest().stopping();
        SimulatedPairs ends = SimulatedPairs.run(rule, POLICY, noise, 1, 1 + step);
        if (ends.verdict() != Verdict.SLOWER) {
            return new Outcome(truth, -1, ends.launches());
        }
        EndLevels levels =
                new EndLevels(ends.pairs(), -rule.estimate(ends.pairs(), 1).logRatio());
        List<StepLocator.Look> looks = new ArrayList<>();
        List<StepLocator.Gap> refuted = new ArrayList<>();
        int launches = ends.launches();
        while (refuted.size() < EndLevels.MOST_CONFIRMATIONS) {
            switch (new StepLocator(VERSIONS, Set.of(), looks, refuted, levels.likelihood())
                    .next(StepLocator.mostLooks(VERSIONS) * (1 + refuted.size()))) {
                case StepLocator.LookAt(int version) ->
                    looks.add(new StepLocator.Look(
                            version,
                            levels.level(
                                    levels.usable()
                                            .get(looks.size() % levels.usable().size()),
                                    time.applyAsDouble(version) * Math.exp(noise.getAsDouble()))));
                case StepLocator.Confirm(StepLocator.Gap gap) -> {
                    if (refuted.contains(gap)) {
                        return new Outcome(truth, -1, launches + looks.size());
                    }
                    SimulatedPairs pairs = SimulatedPairs.run(
                            levels.confirming(rule),
                            POLICY,
                            noise,
                            time.applyAsDouble(gap.lastGood()),
                            time.applyAsDouble(gap.firstBad()));
                    launches += pairs.launches();
                    if (pairs.verdict() == Verdict.SLOWER) {
                        return new Outcome(truth, gap.firstBad(), launches + looks.size());
                    }
                    refuted.add(gap);
                }
            }
        }
        return new Outcome(truth, -1, launches + looks.size());
    }
}
