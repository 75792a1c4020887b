package dev.paceproof.api.views;

import java.time.Instant;

/** A run that was made on the server's machine, outside any campaign. */
public record RunView(String id, String kind, String name, Instant createdAt, String outcome) {
    /** The outcome without its figures, such as "faster". A bench has only figures. */
    public String outcomeWord() {
        return outcome.matches("\\d.*")
                ? "measured"
                : outcome.replaceFirst("(?s)^(winner|culprit) .*|(,|:| \\().*", "$1");
    }
}
