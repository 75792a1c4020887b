package dev.paceproof.judge.speed;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Both sides' launches, each split into fast and slow ones. */
record SideSpeeds(SpeedGroups baseline, SpeedGroups candidate) {
    private static final int FEWEST_OF_A_SECOND_SPEED = 3;

    /**
     * Groups that both sides share pair by pair are those of a dataset's short and long prompts, which must all count.
     * So nothing is split unless the pairs' ratios scatter too, and some pair has one slow launch only.
     */
    static SideSpeeds of(List<PairTimes> pairs) {
        double[] baseline = sortedLogs(pairs, PairTimes::baseline);
        double[] candidate = sortedLogs(pairs, PairTimes::candidate);
        DoubleSummaryStatistics ratios =
                Arrays.stream(PairTimes.logRatios(pairs)).summaryStatistics();
        SideSpeeds split = new SideSpeeds(SpeedGroups.split(baseline), SpeedGroups.split(candidate));
        boolean shared = ratios.getMax() - ratios.getMin() < SpeedGroups.SMALLEST_GAP
                || pairs.stream()
                        .allMatch(pair ->
                                split.baseline.isSlow(pair.baseline()) == split.candidate.isSlow(pair.candidate()));
        return shared ? new SideSpeeds(SpeedGroups.whole(baseline), SpeedGroups.whole(candidate)) : split;
    }

    private static double[] sortedLogs(List<PairTimes> pairs, ToDoubleFunction<PairTimes> side) {
        double[] logs = new double[pairs.size()];
        Arrays.setAll(logs, i -> StrictMath.log(side.applyAsDouble(pairs.get(i))));
        Arrays.sort(logs);
        return logs;
    }

    /** Whether the slow launches are a speed of their own. If not, they are stalls. */
    boolean twoSpeeds() {
        return baseline.slow().length + candidate.slow().length >= FEWEST_OF_A_SECOND_SPEED
                && baseline.slowAreAlike()
                && candidate.slowAreAlike();
    }
}
