package dev.paceproof.engine.download;

import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file whose exact content is known beforehand. */
public record PinnedFile(String name, long sizeBytes, String sha256) {
    public boolean matches(Path file) throws IOException {
        return Files.isRegularFile(file)
                && Files.size(file) == sizeBytes
                && Sha256.of(file).equals(sha256);
    }
}
