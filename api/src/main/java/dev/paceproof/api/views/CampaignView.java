package dev.paceproof.api.views;

import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Ceilings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The problem, which is why a draft did not open, is for the operator alone. */
public record CampaignView(
        String id,
        String name,
        CampaignState state,
        boolean opening,
        @Nullable String problem,
        String commit,
        @Nullable String manifestHash,
        @Nullable String leaderId,
        List<String> allow,
        List<String> deny,
        int maxPatchBytes,
        CampaignRules.Rounds rounds,
        CampaignRules.Reveal reveal,
        boolean openToAnyone,
        int quota,
        String hardware,
        Ceilings ceilings,
        Instant createdAt,
        @Nullable Instant openedAt,
        @Nullable Instant closedAt,
        boolean scan,
        @Nullable String admission,
        @Nullable String randomness,
        CampaignRules.@Nullable Rewards rewards) {}
