package dev.paceproof.judge.speed;

import dev.paceproof.judge.stats.AnytimeInterval;
import java.util.Arrays;

/**
 * One side's launches, as the logarithms of their times, split at the first clear gap above the fastest.
 *
 * @param fast never empty, and in ascending order
 * @param slow empty when there is no such gap
 */
record SpeedGroups(double[] fast, double[] slow) {
    /** Groups that lie closer than this are taken for ordinary scatter. */
    static final double SMALLEST_GAP = StrictMath.log(1.15);

    /** In standard deviations of the group. Normal scatter seldom leaves such a gap. */
    private static final double CLEAR_GAP = 4;

    /** Whether a gap sets other values apart from the group between two indices, the second excluded. */
    static boolean setsApart(double gap, double[] values, int from, int to) {
        return gap >= SMALLEST_GAP
                && (to - from < 2
                        || gap >= CLEAR_GAP * AnytimeInterval.deviation(Arrays.copyOfRange(values, from, to)));
    }

    /** The values are in ascending order. */
    static SpeedGroups split(double[] logs) {
        int fast = 1;
        while (fast < logs.length && !setsApart(logs[fast] - logs[fast - 1], logs, 0, fast)) {
            fast++;
        }
        return new SpeedGroups(Arrays.copyOf(logs, fast), Arrays.copyOfRange(logs, fast, logs.length));
    }

    static SpeedGroups whole(double[] logs) {
        return new SpeedGroups(logs, new double[0]);
    }

    /** Whether the slow launches are alike, as those of a second speed are and stalls are not. */
    boolean slowAreAlike() {
        return slow.length == 0 || setsApart(slow[0] - fast[fast.length - 1], slow, 0, slow.length);
    }

    boolean isSlow(double time) {
        return StrictMath.log(time) > fast[fast.length - 1];
    }

    SlowLaunches slowLaunches() {
        return slow.length == 0
                ? SlowLaunches.NONE
                : new SlowLaunches(slow.length, AnytimeInterval.mean(slow) - AnytimeInterval.mean(fast));
    }
}
