package dev.paceproof.judge.search;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says where in a row of versions a step lies, from looks that can each be wrong: probabilistic bisection.
 *
 * <p>A look gives a version's level, which is 0 at the good end and 1 at the bad. Every place for the step is weighed by
 * how well it explains all the looks, so one wrong answer is outvoted and not obeyed. A tenth of the weight goes to two steps,
 * of which the larger is the one sought; without that, a version halfway between the ends would fit nothing. Only the stretches
 * between looked-at versions differ in weight, so the cost does not grow with the number of versions.
 */
public final class StepLocator {
    public record Look(int version, double level) {}

    /** The step comes after one version, and is there by the other. */
    public record Gap(int lastGood, int firstBad) {}

    public sealed interface Move {}

    public record LookAt(int version) implements Move {}

    public record Confirm(Gap gap) implements Move {}

    /** How likely a look's level is, given the true one. */
    public interface Likelihood {
        double of(double seen, double truth);

        /** One look in twenty says nothing, as when a launch stalls. */
        static Likelihood ofTimes(double scatter) {
            return (seen, truth) ->
                    0.02 + 0.95 * StrictMath.exp(-StrictMath.pow((seen - truth) / scatter, 2) / 2) / (2.5 * scatter);
        }

        /** A gate fails a sound version once in a hundred looks at most, and a faulty one with the chance given. */
        static Likelihood ofGates(double power) {
            return (seen, truth) -> {
                double fails = 0.01 + truth * (power - 0.01);
                return seen > 0.5 ? fails : 1 - fails;
            };
        }
    }

    private static final double SURE = 0.9;
    private static final double TWO_STEPS = 0.1;
    private static final double REFUTED = 1e-4;
    private static final double[] FIRST_STEP_SHARES = {0.25, 0.45, 0.55, 0.75};

    private final int versions;
    private final Set<Integer> skipped;
    private final List<Look> looks;
    private final int[] cuts;
    private final double[] weights;

    /** @param refuted gaps in which fresh pairs found no step */
    public StepLocator(int versions, Set<Integer> skipped, List<Look> looks, List<Gap> refuted, Likelihood likelihood) {
        this.versions = versions;
        this.skipped = skipped;
        this.looks = looks;
        cuts = IntStream.concat(IntStream.of(0, versions - 1), looks.stream().mapToInt(Look::version))
                .distinct()
                .sorted()
                .toArray();
        double[] prior = IntStream.range(0, cuts.length - 1)
                .mapToDouble(i -> (cuts[i + 1] - cuts[i])
                        / (versions - 1.0)
                        * (refuted.contains(new Gap(cuts[i], cuts[i + 1])) ? REFUTED : 1))
                .toArray();
        weights = new double[prior.length];
        for (int first = 0; first < prior.length; first++) {
            weights[first] += (1 - TWO_STEPS) * prior[first] * fit(likelihood, first, first, 1);
            for (int second = first + 1; second < prior.length; second++) {
                for (double share : FIRST_STEP_SHARES) {
                    weights[share > 0.5 ? first : second] += 2
                            * TWO_STEPS
                            / FIRST_STEP_SHARES.length
                            * prior[first]
                            * prior[second]
                            * fit(likelihood, first, second, share);
                }
            }
        }
        double total = DoubleStream.of(weights).sum();
        Arrays.setAll(weights, i -> weights[i] / total);
    }

    private double fit(Likelihood likelihood, int first, int second, double between) {
        double product = 1;
        for (Look look : looks) {
            product *= likelihood.of(
                    look.level(), look.version() <= cuts[first] ? 0 : look.version() <= cuts[second] ? between : 1);
        }
        return product;
    }

    /** Past this many looks, the best gap is put to the test whatever its weight. */
    public static int mostLooks(int versions) {
        return 4 * (32 - Integer.numberOfLeadingZeros(versions)) + 4;
    }

    /** There may be this many looks in all before the next confirmation. */
    public Move next(int looksAllowed) {
        int best = IntStream.range(0, weights.length)
                .boxed()
                .max(Comparator.comparingDouble(i -> weights[i]))
                .orElseThrow();
        Gap gap = new Gap(cuts[best], cuts[best + 1]);
        boolean spent = looks.size() >= looksAllowed;
        if (usable(gap).findAny().isEmpty() && (spent || weights[best] >= SURE)) {
            return new Confirm(gap);
        }
        Comparator<Integer> byBalance = spent
                ? Comparator.comparingInt(version -> Math.abs(2 * version - gap.lastGood() - gap.firstBad()))
                : Comparator.comparingDouble(version -> Math.abs(chanceBad(version) - 0.5));
        return usable(spent ? gap : new Gap(0, versions - 1))
                .min(byBalance)
                .<Move>map(LookAt::new)
                .orElse(new Confirm(gap));
    }

    private Stream<Integer> usable(Gap inside) {
        return IntStream.range(inside.lastGood() + 1, inside.firstBad())
                .boxed()
                .filter(version -> !skipped.contains(version));
    }

    private double chanceBad(int version) {
        double chance = 0;
        for (int i = 0; i < weights.length; i++) {
            chance += weights[i] * Math.clamp((version - cuts[i]) / (double) (cuts[i + 1] - cuts[i]), 0, 1);
        }
        return chance;
    }
}
