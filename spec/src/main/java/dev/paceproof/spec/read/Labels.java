package dev.paceproof.spec.read;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.spec.input.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The labels that a user gives to sides. Any text will do, so long as two cannot be taken for each other. */
final class Labels {
    private static final int LONGEST = 200;

    private final Set<String> taken = new HashSet<>();
    private final List<String> reserved;

    Labels(String... reserved) {
        this.reserved = List.of(reserved);
    }

    /** Gives the label back, or an error at the value that it names. */
    String claim(String label, Value place) {
        String folded = label.strip().toLowerCase(Locale.ROOT);
        if (folded.isEmpty() || label.length() > LONGEST) {
            throw place.error("needs a label of 1 to " + LONGEST + " characters.");
        }
        if (reserved.contains(folded)) {
            throw place.error(
                    "cannot be labelled " + Format.quoted(label) + ", which names another side. Choose another label.");
        }
        if (!taken.add(folded)) {
            throw place.error("repeats the label " + Format.quoted(label) + ", letter case aside. Choose another.");
        }
        return label;
    }
}
