package dev.paceproof.server.api;

import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Commitment;
import dev.paceproof.campaign.store.Event;
import dev.paceproof.campaign.store.Refusal;
import dev.paceproof.campaign.store.RoundRow;
import dev.paceproof.campaign.store.Stage;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.engine.patch.Reason;
import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.judge.round.RoundResult;
import dev.paceproof.spec.read.CampaignRules;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What the API tells of each thing. Whatever is not here stays private. */
public final class Views {
    private Views() {}

    /** The problem, which is why a draft did not open, is for the operator alone. */
    public record CampaignView(
            String id,
            String name,
            Campaign.State state,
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
            @Nullable Instant closedAt) {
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
                    campaign.closedAt());
        }
    }

    /** Lists leave the events out. */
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
            @Nullable List<Event> events) {
        static SubmissionView of(Submission each, @Nullable List<Event> events) {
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
                    events);
        }
    }

    /** The seed and the salt are null until it ends. Lists leave the result out. */
    public record RoundView(
            String id,
            String campaignId,
            int ordinal,
            RoundRow.State state,
            @Nullable String summary,
            String seedCommitment,
            @Nullable Long seed,
            @Nullable String salt,
            @Nullable String evidenceDigest,
            RoundResult.@Nullable Standing leadScore,
            Instant startedAt,
            @Nullable Instant endedAt,
            @Nullable JsonNode result) {
        static RoundView of(RoundRow round, @Nullable JsonNode result) {
            boolean ended = round.state() != RoundRow.State.RUNNING;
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
                    result);
        }
    }

    public record Keys(List<String> allowed, List<String> banned) {}

    /** The key is the one that signs each round's evidence. */
    public record Health(boolean ok, String version, String publicKey) {}

    public record Problem(Refusal.@Nullable Code code, String message) {}
}
