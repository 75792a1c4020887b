package dev.paceproof.campaign.store;

import dev.paceproof.core.evidence.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Blobs as the files of one folder. */
public record FolderBlobStore(Path folder) implements BlobStore {
    @Override
    public String put(byte[] bytes) throws IOException {
        String hash = Sha256.of(bytes);
        Path draft = Files.createTempFile(Files.createDirectories(folder), ".draft", "");
        // The database is about to name it, so it must outlast a power cut.
        Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
        Files.move(draft, folder.resolve(hash), StandardCopyOption.ATOMIC_MOVE);
        return hash;
    }

    @Override
    public byte[] get(String hash) throws IOException {
        byte[] bytes = Files.readAllBytes(folder.resolve(hash));
        if (!Sha256.of(bytes).equals(hash)) {
            throw new IOException("the blob " + hash + " is damaged");
        }
        return bytes;
    }
}
