package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.text.Format;

/** A commit, with the first line of its message. */
public record Revision(String hash, String subject) {
    public String words() {
        return "%.10s %s".formatted(hash, Format.shortened(subject, 100)).strip();
    }
}
