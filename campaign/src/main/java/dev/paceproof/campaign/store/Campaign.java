package dev.paceproof.campaign.store;

import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.Stage;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Ceilings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A campaign as it is stored.
 *
 * @param opening whether a draft's baseline is being built and checked
 * @param problem why it last failed to open
 * @param bundle a blob, as the manifest is under its hash
 */
public record Campaign(
        String id,
        String name,
        CampaignState state,
        boolean opening,
        @Nullable String problem,
        String bundle,
        Weights weights,
        CampaignRules rules,
        Ceilings ceilings,
        String sourceCommit,
        @Nullable String manifestHash,
        @Nullable String leaderId,
        Instant createdAt,
        @Nullable Instant openedAt,
        @Nullable Instant closedAt) {

    /** Where the server's host has them. */
    public record Weights(List<String> paths) {}

    /** Whether anyone may read a submission's patch and logs. */
    public boolean reveals(Submission submission) {
        return submission.stage() == Stage.SCORED
                && switch (rules.reveal()) {
                    case NEVER -> false;
                    case AFTER_SCORING -> true;
                    case AFTER_CLOSE -> state == CampaignState.CLOSED;
                };
    }
}
