package dev.paceproof.evidence.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.commons.codec.binary.Base58;
import org.bouncycastle.crypto.digests.Blake2bDigest;

/** A public key as an SS58 address of the generic network, 42, which is how Bittensor writes its keys. */
public final class Ss58 {
    private static final String KEY_PREFIX = "ed25519:";
    private static final byte NETWORK = 42;
    private static final int CHECKED_BYTES = 33;

    private Ss58() {}

    /** The key is written as {@code ed25519:} and 64 hex digits. */
    public static String address(String publicKey) {
        byte[] bytes = ByteBuffer.allocate(CHECKED_BYTES + 2)
                .put(NETWORK)
                .put(HexFormat.of().parseHex(publicKey.substring(KEY_PREFIX.length())))
                .array();
        Blake2bDigest digest = new Blake2bDigest(512);
        byte[] context = "SS58PRE".getBytes(UTF_8);
        byte[] checksum = new byte[digest.getDigestSize()];
        digest.update(context, 0, context.length);
        digest.update(bytes, 0, CHECKED_BYTES);
        digest.doFinal(checksum, 0);
        System.arraycopy(checksum, 0, bytes, CHECKED_BYTES, 2);
        return new String(new Base58().encode(bytes), UTF_8);
    }

    /** Nothing for other text, another network's address, or a wrong checksum. */
    public static Optional<String> publicKey(String address) {
        return Optional.of(address)
                .filter(text -> text.matches("5[1-9A-HJ-NP-Za-km-z]{47}"))
                .map(text -> KEY_PREFIX
                        + HexFormat.of().formatHex(new Base58().decode(text.getBytes(UTF_8)), 1, CHECKED_BYTES))
                .filter(key -> address(key).equals(address));
    }
}
