package dev.paceproof.evidence.run;

import java.nio.file.Files;
import java.nio.file.Path;

/** A file of the evidence is missing or cannot be parsed. */
public final class DamagedEvidenceException extends RuntimeException {
    public DamagedEvidenceException(Path file, Throwable cause) {
        super(file + (Files.exists(file) ? " is damaged and cannot be read." : " is missing."), cause);
    }
}
