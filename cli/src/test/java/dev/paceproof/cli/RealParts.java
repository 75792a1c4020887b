package dev.paceproof.cli;

import org.junit.jupiter.api.Assumptions;

/** A test whose real part cannot be had is skipped aloud on a user's machine, and fails in CI. */
public final class RealParts {
    private RealParts() {}

    public static <T> T missing(String why) {
        if (System.getenv("CI") != null) {
            throw new AssertionError(why);
        }
        System.err.println("SKIPPED: " + why);
        return Assumptions.abort(why);
    }
}
