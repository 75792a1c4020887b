package dev.paceproof.campaign.store;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.run.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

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
        return BlobStore.checked(hash, Files.readAllBytes(folder.resolve(BlobStore.name(hash))));
    }

    public List<String> hashes() {
        return List.of(requireNonNullElse(folder.toFile().list((_, name) -> name.matches(HASH)), new String[0]));
    }
}
