package dev.paceproof.campaign.store;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.views.Stage;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.judge.result.RoundResult;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A submission as it is stored.
 *
 * @param position in its campaign's log, from 1
 * @param logHash of the log up to and with this commitment
 * @param patch a blob, as {@code log} is; null until it is uploaded
 * @param events how many it has; a change names this count, and so cannot be made twice
 * @param faults of Paceproof's, since the last event
 * @param standing in its last round
 */
public record Submission(
        String id,
        String campaignId,
        int position,
        String logHash,
        Commitment commitment,
        @Nullable String patch,
        @Nullable String fingerprint,
        @Nullable String image,
        @Nullable String log,
        Stage stage,
        int events,
        int faults,
        int requeues,
        @Nullable Reason reason,
        @Nullable String sentence,
        RoundResult.@Nullable Standing standing,
        Instant committedAt,
        Instant updatedAt,
        @Nullable Instant settledAt) {}
