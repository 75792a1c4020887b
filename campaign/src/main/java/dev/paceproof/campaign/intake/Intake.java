package dev.paceproof.campaign.intake;

import dev.paceproof.api.signing.Commitment;
import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.api.views.CampaignState;
import dev.paceproof.api.views.KeyList;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.Submission;
import dev.paceproof.campaign.store.Tables;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.spec.read.CampaignReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes commitments and patches. */
public record Intake(Storage storage, Hooks hooks) {
    /** Anyone can ask for an admission, and each starts a process. */
    private static final Semaphore ADMISSIONS = new Semaphore(8);

    public Intake(Storage storage) {
        this(storage, Hooks.NONE);
    }

    private static final int LONGEST_TITLE = 80;

    /** The key may be written in either form, and the proof is empty where none was given. */
    public Submission commit(String campaignId, Commitment sent, String proof) throws InterruptedException {
        Commitment given = sent.withKey(
                CampaignReader.publicKey(String.valueOf(sent.publicKey())).orElse(""));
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
        Optional<Submission> earlier = storage.database().read(tables -> earlier(tables, campaignId, given));
        if (earlier.isPresent()) {
            return earlier.get();
        }
        Optional<Hooks.Accepted> accepted = askAdmission(
                storage.database().read(tables -> tables.campaigns().get(campaignId)), given, proof);
        // Looked at again, since the operator's command has taken its time.
        return storage.database()
                .write(tables -> earlier(tables, campaignId, given).orElseGet(() -> {
                    List<String> proofs = accepted.stream()
                            .flatMap(answer -> Stream.of(proof, answer.proofId()))
                            .distinct()
                            .map(Sha256::of)
                            .toList();
                    proofs.forEach(hash -> requireUnspent(tables, hash));
                    Submission added = tables.submissions()
                            .add(
                                    tables.campaigns().get(campaignId),
                                    given,
                                    null,
                                    accepted.map(Hooks.Accepted::admitted).orElse(null));
                    proofs.forEach(hash -> tables.submissions().spend(hash, added.id()));
                    return added;
                }));
    }

    /** The submission that this commitment has made before. With none, it throws unless the commitment may make one. */
    private static Optional<Submission> earlier(Tables tables, String campaignId, Commitment given) {
        Campaign campaign = tables.campaigns().get(campaignId);
        Optional<Submission> sent = tables.submissions().find(campaignId, given);
        if (sent.isEmpty()) {
            admit(tables, campaign, given);
        } else if (!sent.get().commitment().message().equals(given.message())) {
            throw new Refusal(
                    Refusal.Code.BAD_REQUEST, "That nonce has been used for another commitment. Draw a new one.");
        }
        return sent;
    }

    private Optional<Hooks.Accepted> askAdmission(Campaign campaign, Commitment commitment, String proof)
            throws InterruptedException {
        if (campaign.rules().admission() == null) {
            return Optional.empty();
        }
        if (!Commitment.isProof(proof)) {
            throw new Refusal(
                    Refusal.Code.NOT_ALLOWED,
                    "This campaign needs a proof: " + campaign.rules().admission()
                            + " Give it with --proof, in at most 4,096 ASCII characters.");
        }
        storage.database().read(tables -> requireUnspent(tables, Sha256.of(proof)));
        if (!ADMISSIONS.tryAcquire()) {
            throw new Refusal(Refusal.Code.TOO_MANY_REQUESTS, "Other proofs are being checked. Wait a moment.");
        }
        try {
            return Optional.of(hooks.admit(commitment, proof));
        } finally {
            ADMISSIONS.release();
        }
    }

    private static String requireUnspent(Tables tables, String proofHash) {
        if (tables.submissions().isSpent(proofHash)) {
            throw new Refusal(
                    Refusal.Code.NOT_ALLOWED,
                    "This proof has admitted a submission already, and counts only once. Give a new one.");
        }
        return proofHash;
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

    /** Reads a request's body into a file, and refuses one that is larger than the limit. */
    public interface Body {
        /** A body is vouched for when its sender has already shown that it holds the submission's key. */
        Path save(Path file, int limitBytes, boolean vouched) throws IOException;
    }

    /**
     * The first upload stands. Whether it is the patch that was committed to is for the gates to say.
     *
     * <p>The signature is on the body's hash, and so is first tried on the hash that was committed to, before a byte is read. Only
     * an upload that passes may be over the campaign's size, so that its gate can end the submission with the reason.
     */
    public Submission upload(String id, Body body, @Nullable String signature) throws IOException {
        Submission submission =
                storage.database().read(tables -> tables.submissions().get(id));
        Predicate<String> signs = hash ->
                SigningKey.verifies(submission.commitment().publicKey(), Commitment.uploadMessage(id, hash), signature);
        Refusal unsigned = new Refusal(
                Refusal.Code.BAD_SIGNATURE, "The upload is not signed with the key that made the commitment.");
        if (signature == null || !signature.matches("\\p{XDigit}{128}")) {
            throw unsigned;
        }
        boolean vouched = signs.test(submission.commitment().patchHash().substring("sha256:".length()));
        int limitBytes = vouched
                ? CampaignRules.MOST_PATCH_BYTES
                : storage.database()
                        .read(tables -> tables.campaigns().get(submission.campaignId()))
                        .rules()
                        .maxPatchBytes();
        try (Scratch scratch = Scratch.create(storage.home())) {
            Path patch = body.save(scratch.root().resolve("patch"), limitBytes, vouched);
            String hash = Sha256.of(patch);
            if (!signs.test(hash)) {
                throw unsigned;
            }
            if (submission.patch() == null && !submission.stage().settled()) {
                String blob = storage.blobs().put(patch);
                storage.database().change(tables -> tables.submissions().setPatch(id, blob));
            } else if (!hash.equals(submission.patch())) {
                throw new Refusal(
                        Refusal.Code.WRONG_STATE,
                        "This submission has another patch, or has ended without one. Commit again.");
            }
        }
        return storage.database().read(tables -> tables.submissions().get(id));
    }
}
