package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a campaign's file says beyond a trial's.
 *
 * @param surface compares the public API before and after a patch; empty for none
 * @param hardware on a fleet, the class of workers that build and measure it
 * @param scan whether added lines that hide code are refused
 * @param admission what a submitter must prove; null where the operator's command is not asked
 * @param randomness the public source that is mixed into each round's seed; null for none
 * @param rewards null in a campaign that was opened without a rule
 */
public record CampaignRules(
        List<String> allow,
        List<String> deny,
        int maxPatchBytes,
        List<String> surface,
        Rounds rounds,
        Reveal reveal,
        Submitters submitters,
        String hardware,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean scan,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String admission,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String randomness,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Rewards rewards) {
    public static final String USUAL_HARDWARE = "default";

    /** No campaign takes a larger patch. */
    public static final int MOST_PATCH_BYTES = 16 << 20;

    /** When anyone may read a submission's patch and logs. */
    public enum Reveal {
        NEVER,
        AFTER_SCORING,
        AFTER_CLOSE
    }

    /**
     * When a round starts, and how it is judged.
     *
     * @param size the most challengers in a round; one starts as soon as that many are queued
     * @param maxDrift how far the baseline's two screens may differ
     * @param maxRequeues how often an entry of a void round is queued again
     */
    public record Rounds(int size, long maxWaitMs, int finalists, double maxDrift, int maxRequeues) {}

    /**
     * Who may submit.
     *
     * @param allow the keys that the allow-list starts with
     * @param quota unsettled submissions a key
     * @param uploadWithinMs from a commitment to its patch
     */
    public record Submitters(List<String> allow, boolean anyone, int quota, long uploadWithinMs) {}

    /** The leader's share starts at {@code share}, and its excess over {@code floor} halves in each half-life. */
    public record Rewards(double share, long halfLifeMs, double floor) {
        public double after(long ledMs) {
            return floor + (share - floor) * StrictMath.pow(0.5, (double) ledMs / halfLifeMs);
        }
    }
}
