package dev.paceproof.api.signing;

import dev.paceproof.evidence.text.Sha256;
import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * A submitter's signed word that they hold a patch.
 *
 * @param nonce the submitter's own; sending a commitment again makes no second submission
 * @param title shown to everyone; it may be empty
 */
public record Commitment(
        String campaignId,
        String manifestHash,
        String patchHash,
        String publicKey,
        String nonce,
        String title,
        String signature) {
    public static final String SIGNATURE_HEADER = "Paceproof-Signature";
    public static final String PROOF_HEADER = "Paceproof-Proof";
    public static final String TIME_HEADER = "Paceproof-Time";

    public static String hashOf(byte[] patch) {
        return "sha256:" + Sha256.of(patch);
    }

    public static Commitment sign(
            SigningKey key, String campaignId, String manifestHash, String patchHash, String title) {
        String nonce = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        Commitment bare = new Commitment(campaignId, manifestHash, patchHash, key.publicKey(), nonce, title, "");
        return new Commitment(
                campaignId, manifestHash, patchHash, key.publicKey(), nonce, title, key.sign(bare.message()));
    }

    public String message() {
        return String.join("\n", "paceproof commitment v1", campaignId, manifestHash, patchHash, nonce, title);
    }

    public boolean verifies() {
        return SigningKey.verifies(publicKey, message(), signature);
    }

    /** What the submitter signs to upload these bytes, so that nobody else can spoil the submission. */
    public static String uploadMessage(String submissionId, byte[] patch) {
        return uploadMessage(submissionId, Sha256.of(patch));
    }

    public static String uploadMessage(String submissionId, String patchSha256) {
        return String.join("\n", "paceproof upload v1", submissionId, patchSha256);
    }

    /** What the submitter signs to read their own patch or log. */
    public static String readMessage(String submissionId, long epochSeconds) {
        return String.join("\n", "paceproof read v1", submissionId, Long.toString(epochSeconds));
    }

    public Commitment withKey(String key) {
        return new Commitment(campaignId, manifestHash, patchHash, key, nonce, title, signature);
    }

    /** Whether the text can travel in a header. */
    public static boolean isProof(String text) {
        return text.matches("[ -~]{1,4096}");
    }
}
