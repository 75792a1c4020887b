package dev.paceproof.load.run;

import java.time.Duration;

/**
 * How to run one phase.
 *
 * @param timeout a request's whole deadline, connecting included
 * @param stopAtFirstFailure whether a failure ends the phase, dropping what is in flight unrecorded
 * @param tokenIds asks for token ids where that is cheap
 * @param topLogprobs how many of the likeliest tokens to ask for at each position; 0 for none
 * @param toleratedFailures how many come before the first that ends the phase
 */
public record RunOptions(
        Duration timeout,
        boolean stopAtFirstFailure,
        boolean tokenIds,
        int topLogprobs,
        boolean scrapeMetrics,
        int toleratedFailures) {
    public RunOptions(
            Duration timeout, boolean stopAtFirstFailure, boolean tokenIds, int topLogprobs, boolean scrapeMetrics) {
        this(timeout, stopAtFirstFailure, tokenIds, topLogprobs, scrapeMetrics, 0);
    }
}
