package dev.paceproof.core.spec;

import java.util.List;

/**
 * The correctness checks beside fidelity.
 *
 * @param canaryRepeats how often each canary is asked before load, and again after it, in each launch
 * @param suites the long ones, run once a side
 */
public record Checks(int canaryRepeats, List<Suite> suites) {
    public enum Suite {
        PROTOCOL
    }
}
