package dev.paceproof.campaign.signing;

import static java.util.Objects.requireNonNull;

import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.evidence.run.RunFolder;
import java.util.Optional;

/** A signature on a run's digest, which stands for every sealed file. */
public record RunSignature(String publicKey, String digest, String signature) {

    public static void write(RunFolder run, SigningKey key) {
        String digest = requireNonNull(run.seals().digest());
        run.write(RunFolder.SIGNATURE, new RunSignature(key.publicKey(), digest, key.sign(message(digest))));
    }

    public static Optional<RunSignature> of(RunFolder run) {
        return run.has(RunFolder.SIGNATURE)
                ? Optional.of(run.read(RunFolder.SIGNATURE, RunSignature.class))
                : Optional.empty();
    }

    public boolean covers(RunFolder run) {
        return SigningKey.verifies(publicKey, message(String.valueOf(run.seals().digest())), signature);
    }

    private static String message(String digest) {
        return "paceproof evidence v1\n" + digest;
    }
}
