package dev.paceproof.trial.tuning;

import java.util.List;

/**
 * What the launches of one combination showed.
 *
 * @param logRatios against the baseline, one for each launch that was timed; above zero is better
 */
public record Tried(Point point, List<Double> logRatios, Fate fate) {
    public enum Fate {
        SOUND,
        /** It crashed, was wrong, or broke a ceiling. */
        OUT,
        OUT_OF_MEMORY
    }

    double mean() {
        return logRatios.stream().mapToDouble(ratio -> ratio).average().orElseThrow();
    }
}
