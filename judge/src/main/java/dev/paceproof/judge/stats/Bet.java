package dev.paceproof.judge.stats;

import java.util.List;

/**
 * A sequential test by betting: a stake of 1 is multiplied at each observation, and the test fails once it reaches
 * the threshold.
 *
 * <p>While honest observations are suspect rarely enough that the factor's expectation is at most 1, the stake ever
 * reaches the threshold with a chance of at most 1 / threshold, however often it is looked at.
 */
public record Bet(double ifSuspect, double otherwise, double threshold) {

    /** The highest stake reached over the observations, in order, up to the first that reaches the threshold. */
    public double peak(List<Boolean> suspect) {
        // In logarithms, since a long honest run would take the stake itself below the smallest double.
        double logStake = 0;
        double logPeak = 0;
        for (boolean observed : suspect) {
            logStake += StrictMath.log(observed ? ifSuspect : otherwise);
            logPeak = Math.max(logPeak, logStake);
            if (logPeak >= StrictMath.log(threshold)) {
                return Math.max(threshold, StrictMath.exp(logPeak));
            }
        }
        return StrictMath.exp(logPeak);
    }

    public boolean fails(List<Boolean> suspect) {
        return peak(suspect) >= threshold;
    }
}
