package dev.paceproof.campaign.store;

import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * Bytes by their SHA-256, in hex. A blob never changes, and is whole once it can be read. One that is missing or
 * damaged is an {@link IOException}, and a store that is away is {@link Unavailable}.
 */
public interface BlobStore {
    String HASH = "[0-9a-f]{64}";

    /** Keeps a copy, and never holds the whole file in memory. */
    String put(Path file) throws IOException;

    /** Its hash is checked before the first byte is given. */
    InputStream open(String hash) throws IOException;

    /** For a blob that is small by its nature, as is {@link #get}. */
    default String put(byte[] bytes) throws IOException {
        Path file = Files.createTempFile("paceproof-blob", "");
        try {
            return put(Files.write(file, bytes));
        } finally {
            Files.deleteIfExists(file);
        }
    }

    default byte[] get(String hash) throws IOException {
        try (InputStream in = open(hash)) {
            return in.readAllBytes();
        }
    }

    /** Gives the file. */
    default Path copy(String hash, Path file) throws IOException {
        try (InputStream in = open(hash)) {
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
        return file;
    }

    /** A hash can come from a worker, and must not lead out of the store. */
    static String name(String hash) throws IOException {
        if (!hash.matches(HASH)) {
            throw new IOException(Format.quoted(hash) + " is no blob's hash");
        }
        return hash;
    }

    static IOException damaged(String hash) {
        return new IOException("the blob " + hash + " is damaged");
    }
}
