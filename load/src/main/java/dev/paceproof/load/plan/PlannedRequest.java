package dev.paceproof.load.plan;

import dev.paceproof.evidence.requests.Prompt;
import org.jspecify.annotations.Nullable;

/**
 * A request that has not left yet.
 *
 * @param index unique in its plan, and the same whenever the plan is made from the same seed
 * @param arrivalUs the intended arrival, from the phase's start; null leaves as soon as a slot is free
 * @param followUp the conversation's next turn, which keeps this request's slot
 * @param thinkUs for a later turn, the pause after the answer before it
 * @param round how often its row has been sent before. Rounds share no prefix cache, where the engine takes a salt.
 */
public record PlannedRequest(
        long index,
        String tier,
        Prompt prompt,
        int maxTokens,
        @Nullable Long arrivalUs,
        @Nullable FollowUp followUp,
        long thinkUs,
        int round) {
    public PlannedRequest(
            long index,
            String tier,
            Prompt prompt,
            int maxTokens,
            @Nullable Long arrivalUs,
            @Nullable FollowUp followUp) {
        this(index, tier, prompt, maxTokens, arrivalUs, followUp, 0, 0);
    }

    /** With its index, and those of its later turns, that much higher. */
    public PlannedRequest shiftedBy(long offset) {
        FollowUp next = followUp;
        return new PlannedRequest(
                index + offset,
                tier,
                prompt,
                maxTokens,
                arrivalUs,
                next == null ? null : answer -> next.after(answer).shiftedBy(offset),
                thinkUs,
                round);
    }

    /** Makes the next turn once this one has completed. It runs on an event loop, so it must not block. */
    @FunctionalInterface
    public interface FollowUp {
        PlannedRequest after(String answer);
    }
}
