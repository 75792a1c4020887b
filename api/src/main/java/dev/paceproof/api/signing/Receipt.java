package dev.paceproof.api.signing;

import java.time.Instant;
import java.util.function.Function;

/**
 * A server's signed word that a commitment has its place in a campaign's log. A log that lacks it has been rewritten.
 *
 * @param logHash of the log up to and with this commitment
 * @param signedBy the server's key
 */
public record Receipt(
        String kind,
        String campaignId,
        String submissionId,
        int position,
        String logHash,
        String publicKey,
        String patchHash,
        Instant committedAt,
        String signedBy,
        String signature) {
    public static final String KIND = "receipt";

    public static Receipt sign(
            SigningKey key,
            String campaignId,
            String submissionId,
            int position,
            String logHash,
            Commitment commitment,
            Instant committedAt) {
        Function<String, Receipt> signed = signature -> new Receipt(
                KIND,
                campaignId,
                submissionId,
                position,
                logHash,
                commitment.publicKey(),
                commitment.patchHash(),
                committedAt,
                key.publicKey(),
                signature);
        return signed.apply(key.sign(signed.apply("").message()));
    }

    private String message() {
        return String.join(
                "\n",
                "paceproof receipt v1",
                campaignId,
                submissionId,
                Integer.toString(position),
                logHash,
                publicKey,
                patchHash,
                Long.toString(committedAt.toEpochMilli()));
    }

    public boolean verifies() {
        return SigningKey.verifies(signedBy, message(), signature);
    }
}
