package dev.paceproof.campaign.signing;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.signing.RewardWeights;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.Slice;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Tables;
import java.util.List;

/** Reads a campaign's history of leaders for its reward weights. */
public final class CampaignWeights {
    private CampaignWeights() {}

    public static RewardWeights now(Tables tables, Campaign campaign, SigningKey key) {
        List<RewardWeights.Term> terms =
                tables
                        .campaigns()
                        .leaders(campaign.id(), new Slice.Request(0, Integer.MAX_VALUE))
                        .items()
                        .reversed()
                        .stream()
                        .map(lead -> new RewardWeights.Term(
                                lead.at(),
                                lead.submissionId(),
                                lead.submissionId() == null
                                        ? null
                                        : tables.submissions()
                                                .get(lead.submissionId())
                                                .commitment()
                                                .publicKey(),
                                lead.roundId()))
                        .toList();
        return RewardWeights.sign(
                key,
                campaign.id(),
                requireNonNullElse(campaign.manifestHash(), ""),
                tables.campaigns().now(),
                campaign.rules().rewards(),
                terms);
    }
}
