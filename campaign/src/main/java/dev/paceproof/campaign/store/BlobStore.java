package dev.paceproof.campaign.store;

import dev.paceproof.evidence.run.Sha256;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;

/**
 * Bytes by their SHA-256, in hex. A blob never changes, and is whole once it can be read. One that is missing or
 * damaged is an {@link IOException}, and a store that is away is {@link Unavailable}.
 */
public interface BlobStore {
    String HASH = "[0-9a-f]{64}";

    String put(byte[] bytes) throws IOException;

    byte[] get(String hash) throws IOException;

    /** A hash can come from a worker, and must not lead out of the store. */
    static String name(String hash) throws IOException {
        if (!hash.matches(HASH)) {
            throw new IOException(Format.quoted(hash) + " is no blob's hash");
        }
        return hash;
    }

    static byte[] checked(String hash, byte[] bytes) throws IOException {
        if (!Sha256.of(bytes).equals(hash)) {
            throw new IOException("the blob " + hash + " is damaged");
        }
        return bytes;
    }
}
