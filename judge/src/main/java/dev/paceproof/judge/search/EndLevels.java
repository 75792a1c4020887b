package dev.paceproof.judge.search;

import dev.paceproof.judge.speed.PairTimes;
import dev.paceproof.judge.speed.StoppingRule;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Places one launch between the two ends of a bisection, by their launches on the same prompts.
 *
 * @param pairs the good end's and the bad end's figures
 * @param logStep how much longer the bad end takes, as a logarithm
 */
public record EndLevels(List<PairTimes> pairs, double logStep) {
    public static final int MOST_CONFIRMATIONS = 3;

    /** The pairs whose prompts the looks take in turn: those that show the step as it is, at about the best speed. A stall or a slow launch is in none of them. */
    public List<Integer> usable() {
        List<Integer> typical = IntStream.range(0, pairs.size())
                .boxed()
                .sorted(Comparator.comparingDouble(this::residual))
                .toList();
        List<Integer> fitting = typical.stream()
                .filter(pair -> residual(pair) <= Math.max(logStep / 2, residual(typical.getFirst())))
                .sorted(Comparator.comparingDouble(pair -> pairs.get(pair).baseline()))
                .toList();
        return fitting.stream()
                .filter(pair -> pairs.get(pair).baseline()
                        < 1.25 * pairs.get(fitting.getFirst()).baseline())
                .toList();
    }

    private double residual(int pair) {
        return Math.abs(-pairs.get(pair).logRatio() - logStep);
    }

    /** 0 is the good end and 1 the bad. Both ends' launches of that pair say where its 0 lies. */
    public double level(int pair, double figure) {
        return (StrictMath.log(figure)
                        - (StrictMath.log(pairs.get(pair).baseline()
                                                * pairs.get(pair).candidate())
                                        - logStep)
                                / 2)
                / logStep;
    }

    public StepLocator.Likelihood likelihood() {
        double scatter = Math.sqrt(usable().stream()
                .mapToDouble(pair -> StrictMath.pow(residual(pair), 2))
                .average()
                .orElseThrow());
        return StepLocator.Likelihood.ofTimes(Math.clamp(scatter / logStep, 0.16, 0.6));
    }

    /** A confirmation gives up once its step is under a fifth of the ends'. */
    public StoppingRule confirming(StoppingRule rule) {
        return new GivingUp(rule, 1, logRatio -> -logRatio < logStep / 5);
    }
}
