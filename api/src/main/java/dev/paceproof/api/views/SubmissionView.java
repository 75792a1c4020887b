package dev.paceproof.api.views;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.Receipt;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.judge.result.RoundResult;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists leave out the events, the receipt and what it is waiting for. The address is the key in SS58 form; an older server gives none. */
public record SubmissionView(
        String id,
        String campaignId,
        int position,
        String logHash,
        Commitment commitment,
        Stage stage,
        boolean settled,
        @Nullable Reason reason,
        @Nullable String sentence,
        RoundResult.@Nullable Standing standing,
        @Nullable String patchFingerprint,
        @Nullable String image,
        Instant committedAt,
        @Nullable Instant settledAt,
        @Nullable List<Event> events,
        @Nullable String address,
        @Nullable String waitingFor,
        @Nullable Receipt receipt) {}
