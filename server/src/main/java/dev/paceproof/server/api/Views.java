package dev.paceproof.server.api;

import dev.paceproof.api.signing.Receipt;
import dev.paceproof.api.views.CampaignView;
import dev.paceproof.api.views.Event;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.api.views.RoundView;
import dev.paceproof.api.views.SubmissionView;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Ss58;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns what is stored into what the API tells of it. Whatever is left out stays private. */
final class Views {
    private Views() {}

    static CampaignView of(Campaign campaign, boolean forOperator) {
        CampaignRules rules = campaign.rules();
        return new CampaignView(
                campaign.id(),
                campaign.name(),
                campaign.state(),
                campaign.opening(),
                forOperator ? campaign.problem() : null,
                campaign.sourceCommit(),
                campaign.manifestHash(),
                campaign.leaderId(),
                rules.allow(),
                rules.deny(),
                rules.maxPatchBytes(),
                rules.rounds(),
                rules.reveal(),
                rules.submitters().anyone(),
                rules.submitters().quota(),
                rules.hardware(),
                campaign.ceilings(),
                campaign.createdAt(),
                campaign.openedAt(),
                campaign.closedAt(),
                rules.scan(),
                rules.admission(),
                rules.randomness(),
                rules.rewards());
    }

    static SubmissionView listed(Submission each) {
        return of(each, null, null, null);
    }

    static SubmissionView of(
            Submission each, @Nullable List<Event> events, @Nullable String waitingFor, @Nullable Receipt receipt) {
        return new SubmissionView(
                each.id(),
                each.campaignId(),
                each.position(),
                each.logHash(),
                each.commitment(),
                each.stage(),
                each.stage().settled(),
                each.reason(),
                each.sentence(),
                each.standing(),
                each.fingerprint(),
                each.image(),
                each.committedAt(),
                each.settledAt(),
                events,
                Ss58.address(each.commitment().publicKey()),
                waitingFor,
                receipt);
    }

    static RoundView of(RoundRow round, @Nullable JsonNode result) {
        boolean ended = round.state() != RoundState.RUNNING;
        return new RoundView(
                round.id(),
                round.campaignId(),
                round.ordinal(),
                round.state(),
                round.summary(),
                round.seedCommitment(),
                ended ? round.seed() : null,
                ended ? round.salt() : null,
                round.digest(),
                round.leadScore(),
                round.startedAt(),
                round.endedAt(),
                result,
                ended ? round.mix() : null);
    }
}
