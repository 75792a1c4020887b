package dev.paceproof.report.page;

import java.util.List;
import java.util.stream.Stream;

/**
 * A report, whatever it is shown in.
 *
 * @param badge the outcome in a word or two
 * @param headline the outcome in a sentence
 * @param summary what the terminal shows too
 * @param details what only Markdown and HTML show
 */
public record Page(String title, String badge, Tone tone, String headline, List<Part> summary, List<Part> details) {
    public enum Tone {
        GOOD,
        NEUTRAL,
        WARNING,
        BAD
    }

    List<Part> allParts() {
        return Stream.concat(summary.stream(), details.stream()).toList();
    }
}
