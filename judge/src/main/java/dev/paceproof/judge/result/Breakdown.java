package dev.paceproof.judge.result;

import dev.paceproof.judge.speed.PairedFigure;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a gain or a loss lies. It describes, and decides nothing. Each interval is at 95% by itself, over the pairs.
 *
 * @param tiers by name; empty where the load has one tier. A dataset that is sorted by category has a tier for each
 * @param draftAcceptance the share of drafted tokens that were accepted; null unless the servers count them
 * @param cacheHits the share of prompt tokens that came from the prefix cache; null unless the servers tell
 */
public record Breakdown(
        Stages overall,
        Map<String, Stages> tiers,
        @Nullable Shift draftAcceptance,
        @Nullable Shift cacheHits) {
    /**
     * The mean request's milliseconds in each stage, which add up to its time until the last token.
     *
     * @param queueMs waiting for a slot in the client, and where it is known, in the server
     * @param serverQueueKnown if not, the server's queue is a part of prefill, which is then the time to the first token
     * @param decodeMs at the baseline's number of tokens; null where no answer came in more than one chunk
     */
    public record Stages(
            Shift queueMs,
            boolean serverQueueKnown,
            Shift prefillMs,
            @Nullable Shift decodeMs) {}

    /**
     * One figure's means on both sides.
     *
     * @param differenceInterval of the candidate's less the baseline's; null with too few pairs
     * @param ratio null where a launch had a zero
     */
    public record Shift(
            double baseline,
            double candidate,
            @Nullable List<Double> differenceInterval,
            @Nullable PairedFigure ratio) {}
}
