package dev.paceproof.cli;

import org.opentest4j.TestAbortedException;

/** A test whose real part cannot be had is skipped aloud on a user's machine, and fails in CI. */
public final class RealParts {
    private RealParts() {}

    /** What the test should throw. */
    public static RuntimeException missing(String why) {
        if (System.getenv("CI") != null) {
            return new IllegalStateException(why);
        }
        System.err.println("SKIPPED: " + why);
        return new TestAbortedException(why);
    }
}
