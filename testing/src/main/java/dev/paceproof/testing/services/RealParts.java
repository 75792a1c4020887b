package dev.paceproof.testing.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.opentest4j.TestAbortedException;

/** A test whose real part cannot be had is skipped aloud on a user's machine, and fails in CI. */
public final class RealParts {
    /** Names the file from which {@code ./paceproof-test} repeats every reason after Maven's own output. */
    private static final String SKIPPED_FILE = "paceproof.skipped";

    private RealParts() {}

    /** What the test should throw. The reason's first line names the part. */
    public static RuntimeException missing(String why) {
        if (System.getenv("CI") != null) {
            return new IllegalStateException(why);
        }
        System.err.println("SKIPPED: " + why);
        String file = System.getProperty(SKIPPED_FILE);
        if (file != null) {
            try {
                Files.write(
                        Path.of(file),
                        why.lines().limit(1).toList(),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new TestAbortedException(why);
    }
}
