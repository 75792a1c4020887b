package dev.paceproof.judge.speed;

import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.verdict.LaunchSpeeds;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The launches of one side that a comparison of like with like does not hold against it.
 *
 * @param count not a whole number in a forecast
 * @param meanLoss the logarithm of how many times as long they took as its other launches
 */
record SlowLaunches(double count, double meanLoss) {
    static final SlowLaunches NONE = new SlowLaunches(0, 0);

    static final int PAIRS_FOR_ONE_OF_ITS_OWN = 8;

    /**
     * Whether the host can be blamed for these, given the other side's. If both sides are slow half the time, their
     * counts differ by √(pairs / 2) as a rule, so no more than that many extra are allowed. Within that, half as many again
     * as the other side has are, or one launch in eight.
     */
    boolean explainedBy(SlowLaunches other, double pairs) {
        double allowed = Math.min(Math.sqrt(pairs / 2), Math.max(pairs / PAIRS_FOR_ONE_OF_ITS_OWN, other.count / 2));
        return count <= other.count + allowed;
    }

    /** What these lose for each pair, beyond what the other side's lose or as many of the other side's kind would. */
    double lossBeyond(SlowLaunches other, double pairs) {
        return Math.max(0, count * meanLoss - Math.max(count, other.count) * other.meanLoss) / pairs;
    }

    /** The speeds of the side that has these among its launches, fastest first. */
    List<LaunchSpeeds.Speed> among(List<PairTimes> pairs, ToDoubleFunction<PairTimes> side) {
        double mean = AnytimeInterval.mean(
                pairs.stream().mapToDouble(side).map(StrictMath::log).toArray());
        double fast = mean - count * meanLoss / pairs.size();
        return Stream.of(
                        new LaunchSpeeds.Speed(StrictMath.exp(fast), pairs.size() - (int) count),
                        new LaunchSpeeds.Speed(StrictMath.exp(fast + meanLoss), (int) count))
                .filter(speed -> speed.launches() > 0)
                .toList();
    }

    SlowLaunches scaled(double factor) {
        return new SlowLaunches(count * factor, meanLoss);
    }
}
