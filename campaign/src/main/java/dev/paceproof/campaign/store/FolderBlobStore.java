package dev.paceproof.campaign.store;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Blobs as the files of one folder. */
public record FolderBlobStore(Path folder) implements BlobStore {
    @Override
    public String put(Path file) throws IOException {
        Path draft = Files.createTempFile(Files.createDirectories(folder), ".draft", "");
        try {
            try (FileChannel out = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                Files.copy(file, Channels.newOutputStream(out));
                // The database is about to name it, so it must outlast a power cut.
                out.force(false);
            }
            String hash = Sha256.of(draft);
            Files.move(draft, folder.resolve(hash), StandardCopyOption.ATOMIC_MOVE);
            return hash;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    @Override
    public InputStream open(String hash) throws IOException {
        Path file = folder.resolve(BlobStore.name(hash));
        if (!Sha256.of(file).equals(hash)) {
            throw BlobStore.damaged(hash);
        }
        return Files.newInputStream(file);
    }

    public List<String> hashes() {
        return List.of(requireNonNullElse(folder.toFile().list((_, name) -> name.matches(HASH)), new String[0]));
    }
}
