package dev.paceproof.engine.patch;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.patch.Reason;

/** Rejects a patch for a fault of its own. Its message is a sentence that anyone may read, and so holds none of the patch's content. */
public final class Rejection extends Exception {
    private final Reason reason;

    public Rejection(Reason reason, String sentence) {
        super(sentence);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    public String sentence() {
        return requireNonNull(getMessage());
    }
}
