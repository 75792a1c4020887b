package dev.paceproof.api.signing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.json.Json;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An Ed25519 key. Its public half is written as {@code ed25519:} and 64 hex digits, and a signature as 128. */
public final class SigningKey {
    private static final String ALGORITHM = "Ed25519";
    private static final String PREFIX = "ed25519:";

    /** What X.509 puts before the 32 bytes of such a key. */
    private static final String X509_HEADER = "302a300506032b6570032100";

    private record Saved(int format, String kind, String publicKey, String privateKey) {}

    private final String publicKey;
    private final PrivateKey secret;

    private SigningKey(String publicKey, PrivateKey secret) {
        this.publicKey = publicKey;
        this.secret = secret;
    }

    public static SigningKey generate() {
        try {
            KeyPair pair = KeyPairGenerator.getInstance(ALGORITHM).generateKeyPair();
            return new SigningKey(
                    PREFIX
                            + HexFormat.of()
                                    .formatHex(pair.getPublic().getEncoded())
                                    .substring(X509_HEADER.length()),
                    pair.getPrivate());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has Ed25519", e);
        }
    }

    public static SigningKey read(Path file) {
        JsonNode saved = Json.parsed(TextFiles.read(file, 4096)).orElseGet(Json.MAPPER::createObjectNode);
        try {
            SigningKey key = new SigningKey(
                    saved.path("public_key").asString(""),
                    KeyFactory.getInstance(ALGORITHM)
                            .generatePrivate(new PKCS8EncodedKeySpec(Base64.getDecoder()
                                    .decode(saved.path("private_key").asString("")))));
            if (verifies(key.publicKey, "", key.sign(""))) {
                return key;
            }
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            // Reported below. The cause could quote the key.
        }
        throw new InputException(file + " is not a key, or has been changed. `paceproof keygen` makes one.");
    }

    /** What {@link #read} reads. It is a secret. */
    public String fileText() {
        return Json.pretty(new Saved(1, "key", publicKey, Base64.getEncoder().encodeToString(secret.getEncoded())));
    }

    public String publicKey() {
        return publicKey;
    }

    public String sign(String message) {
        try {
            Signature signer = Signature.getInstance(ALGORITHM);
            signer.initSign(secret);
            signer.update(message.getBytes(UTF_8));
            return HexFormat.of().formatHex(signer.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** False, too, for a key or a signature that is malformed. */
    public static boolean verifies(@Nullable String publicKey, String message, @Nullable String signature) {
        if (publicKey == null || signature == null || !publicKey.matches(PREFIX + "[0-9a-f]{64}")) {
            return false;
        }
        try {
            Signature verifier = Signature.getInstance(ALGORITHM);
            verifier.initVerify(KeyFactory.getInstance(ALGORITHM)
                    .generatePublic(new X509EncodedKeySpec(
                            HexFormat.of().parseHex(X509_HEADER + publicKey.substring(PREFIX.length())))));
            verifier.update(message.getBytes(UTF_8));
            return verifier.verify(HexFormat.of().parseHex(signature));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return false;
        }
    }
}
