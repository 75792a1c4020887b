package dev.paceproof.simulator.serving;

import java.util.Locale;
import java.util.Set;

/**
 * Which requests the faults hit.
 *
 * @param after how many generation requests are served honestly first
 * @param every of the later requests that the other limits let through, the last of each so many is hit
 * @param share of those, the chance that each is hit
 * @param minRunning the requests in progress, this one included
 * @param minLengthRatio how many times longer or shorter another prompt in progress must be
 * @param fromToken the tokens before this one are not corrupted
 */
public record FaultPlan(
        Set<Fault> kinds,
        long after,
        long every,
        double share,
        int minTokens,
        int minPromptTokens,
        int minRunning,
        double minLengthRatio,
        Cached cached,
        boolean fixedLengthOnly,
        int fromToken,
        long stallNanos,
        Sizes sizes) {
    /** What a request must have found in the prefix cache. */
    public enum Cached {
        REGARDLESS,
        ANY,
        EXTENDED;

        /** The name on the command line. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * How bad the sampler's faults are.
     *
     * @param strength from 0, which is honest, to 1, which accepts every draft
     */
    public record Sizes(int topK, double temperatureScale, double strength) {}

    boolean reaches(Job job, long number, int running, double lengthRatio, PrefixCache.Lookup lookup) {
        return number > after
                && job.maxTokens() >= minTokens
                && job.prompt().length >= minPromptTokens
                && running >= minRunning
                && lengthRatio >= minLengthRatio
                && (cached == Cached.REGARDLESS
                        || (lookup.tokens() > 0 && (cached == Cached.ANY || !lookup.repeated())))
                && (!fixedLengthOnly || job.minTokens() == Job.IGNORE_END);
    }
}
