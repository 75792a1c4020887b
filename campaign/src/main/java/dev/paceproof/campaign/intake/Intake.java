package dev.paceproof.campaign.intake;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.Sha256;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes commitments and patches. */
public record Intake(Storage storage) {
    private static final int LONGEST_TITLE = 80;

    public Submission commit(String campaignId, Commitment given) {
        if (Stream.of(given.campaignId(), given.manifestHash(), given.patchHash(), given.nonce(), given.title())
                        .anyMatch(Objects::isNull)
                || !given.patchHash().matches("sha256:[0-9a-f]{64}")
                || !given.nonce().matches("[\\w-]{1,64}")) {
            throw new Refusal(
                    Refusal.Code.BAD_REQUEST,
                    "A commitment needs campaign_id, manifest_hash, patch_hash (sha256:HEX), public_key, nonce, title and signature.");
        }
        if (!given.title().matches("[^\\p{Cc}\\p{Cf}\\p{Cs}]{0," + LONGEST_TITLE + "}")) {
            throw new Refusal(
                    Refusal.Code.BAD_REQUEST, "A title is one line of at most " + LONGEST_TITLE + " characters.");
        }
        if (!given.verifies()) {
            throw new Refusal(Refusal.Code.BAD_SIGNATURE, "The signature is not that key's, on that commitment.");
        }
        return storage.database().write(tables -> {
            Campaign campaign = tables.campaigns().get(campaignId);
            Optional<Submission> sent = tables.submissions().find(campaignId, given);
            if (sent.isPresent() && !sent.get().commitment().message().equals(given.message())) {
                throw new Refusal(
                        Refusal.Code.BAD_REQUEST, "That nonce has been used for another commitment. Draw a new one.");
            }
            return sent.orElseGet(() -> {
                admit(tables, campaign, given);
                return tables.submissions().add(campaign, given, null);
            });
        });
    }

    private static void admit(Tables tables, Campaign campaign, Commitment commitment) {
        requireOpen(campaign);
        String key = commitment.publicKey();
        CampaignRules.Submitters rules = campaign.rules().submitters();
        if (!commitment.campaignId().equals(campaign.id())
                || !commitment.manifestHash().equals(campaign.manifestHash())) {
            throw new Refusal(Refusal.Code.BAD_REQUEST, "The commitment is for another campaign or manifest.");
        }
        if (tables.campaigns().isListed(campaign.id(), KeyList.BANNED, key)) {
            throw new Refusal(Refusal.Code.BANNED, "This key is banned from the campaign.");
        }
        if (!rules.anyone() && !tables.campaigns().isListed(campaign.id(), KeyList.ALLOWED, key)) {
            throw new Refusal(
                    Refusal.Code.NOT_ALLOWED,
                    "This key is not on the allow-list. Ask the operator to run: paceproof campaign allow "
                            + campaign.id() + " " + key);
        }
        List<Submission> unsettled = tables.submissions().unsettled(campaign.id(), key);
        if (unsettled.size() >= rules.quota()) {
            throw new Refusal(
                    Refusal.Code.QUOTA,
                    "A key may have " + Format.counted(rules.quota(), "unsettled submission") + ". Wait for "
                            + unsettled.getFirst().id() + " to settle.");
        }
    }

    static void requireOpen(Campaign campaign) {
        if (campaign.state() != CampaignState.OPEN) {
            throw new Refusal(
                    Refusal.Code.WRONG_STATE, "The campaign is not open: it is " + Json.word(campaign.state()) + ".");
        }
    }

    /** The first upload stands. Whether it is the patch that was committed to is for the gates to say. */
    public Submission upload(String id, byte[] patch, @Nullable String signature) throws IOException {
        Submission submission =
                storage.database().read(tables -> tables.submissions().get(id));
        if (!SigningKey.verifies(submission.commitment().publicKey(), Commitment.uploadMessage(id, patch), signature)) {
            throw new Refusal(
                    Refusal.Code.BAD_SIGNATURE, "The upload is not signed with the key that made the commitment.");
        }
        if (submission.patch() == null && !submission.stage().settled()) {
            String blob = storage.blobs().put(patch);
            storage.database().change(tables -> tables.submissions().setPatch(id, blob));
        } else if (!Sha256.of(patch).equals(submission.patch())) {
            throw new Refusal(
                    Refusal.Code.WRONG_STATE,
                    "This submission has another patch, or has ended without one. Commit again.");
        }
        return storage.database().read(tables -> tables.submissions().get(id));
    }
}
