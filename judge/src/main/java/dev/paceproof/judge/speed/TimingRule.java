package dev.paceproof.judge.speed;

import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.judge.pairs.LaunchPair;
import java.util.Optional;

/** Turns a pair of launches into the two times that are compared. */
public interface TimingRule {
    /** Nothing when the metric cannot be measured on these requests. The spec has the pair's two sides, the baseline first. */
    Optional<PairTimes> times(LaunchPair pair, Policy.PrimaryMetric metric, TrialSpec spec);
}
