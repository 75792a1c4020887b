package dev.paceproof.judge.speed;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/** Notices when a side's launches fall into a fast and a slow group. One odd launch is a group. */
public final class TwoSpeeds {
    private static final double SMALLEST_GAP = StrictMath.log(1.25);

    private TwoSpeeds() {}

    /**
     * How many times as long the slow group takes, if there is one. The pairs' ratios must scatter too, or the groups
     * are those of a dataset's short and long prompts, which both sides share.
     */
    public static OptionalDouble factor(List<PairTimes> pairs, ToDoubleFunction<PairTimes> side) {
        if (pairs.size() < Policy.FEWEST_PAIRS) {
            return OptionalDouble.empty();
        }
        double[] logs = pairs.stream()
                .mapToDouble(pair -> StrictMath.log(side.applyAsDouble(pair)))
                .sorted()
                .toArray();
        int last = logs.length - 1;
        int split = 1;
        for (int i = 2; i <= last; i++) {
            if (logs[i] - logs[i - 1] > logs[split] - logs[split - 1]) {
                split = i;
            }
        }
        double gap = logs[split] - logs[split - 1];
        double widestGroup = Math.max(logs[split - 1] - logs[0], logs[last] - logs[split]);
        var ratios = Arrays.stream(PairTimes.logRatios(pairs)).summaryStatistics();
        if (gap < SMALLEST_GAP || gap < 2 * widestGroup || ratios.getMax() - ratios.getMin() < gap / 2) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(StrictMath.exp(AnytimeInterval.mean(Arrays.copyOfRange(logs, split, logs.length))
                - AnytimeInterval.mean(Arrays.copyOfRange(logs, 0, split))));
    }

    static boolean onEitherSide(List<PairTimes> pairs) {
        return factor(pairs, PairTimes::baseline).isPresent()
                || factor(pairs, PairTimes::candidate).isPresent();
    }
}
