package dev.paceproof.simulator.serving;

import java.util.Set;

/**
 * Which requests the faults hit.
 *
 * @param after how many generation requests are served honestly first
 * @param every of the later requests that the other limits let through, the last of each so many is hit
 * @param share of those, the chance that each is hit
 * @param minRunning the requests in progress, this one included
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
        boolean fixedLengthOnly,
        int fromToken,
        long stallNanos) {

    boolean reaches(Job job, long number, int running) {
        return number > after
                && job.maxTokens() >= minTokens
                && job.prompt().length >= minPromptTokens
                && running >= minRunning
                && (!fixedLengthOnly || job.minTokens() == Job.IGNORE_END);
    }
}
