package dev.paceproof.cli.demo.kit;

import dev.paceproof.evidence.run.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file whose exact content is known beforehand. */
record PinnedFile(String name, long sizeBytes, String sha256) {
    boolean matches(Path file) throws IOException {
        return Files.isRegularFile(file)
                && Files.size(file) == sizeBytes
                && Sha256.of(file).equals(sha256);
    }
}
