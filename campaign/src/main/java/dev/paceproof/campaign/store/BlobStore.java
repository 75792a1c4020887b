package dev.paceproof.campaign.store;

import java.io.IOException;

/** Bytes by their SHA-256, in hex. A blob never changes, and is whole once it can be read. */
public interface BlobStore {
    String put(byte[] bytes) throws IOException;

    byte[] get(String hash) throws IOException;
}
