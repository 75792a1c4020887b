package dev.paceproof.report.page;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A report, whatever it is shown in.
 *
 * @param badge the outcome in a word or two
 * @param headline the outcome in a sentence
 * @param summary what the terminal shows too
 * @param details what only Markdown and HTML show
 * @param overview null for a page that reports no run
 */
public record Page(
        String title,
        String badge,
        Tone tone,
        String headline,
        List<Part> summary,
        List<Part> details,
        @Nullable Overview overview) {
    public Page(String title, String badge, Tone tone, String headline, List<Part> summary, List<Part> details) {
        this(title, badge, tone, headline, summary, details, null);
    }

    /** The overview then says what "correct" covers, so the headline stops short of that. */
    public Page with(Overview first) {
        return new Page(
                title,
                badge,
                tone,
                headline.replaceFirst("(?s) (That covers|Not tested:) .*", ""),
                summary,
                details,
                first);
    }

    /** For an unfinished run on which a process is working, and which must therefore not be resumed. */
    public Page whileRunning() {
        return new Page(
                title,
                "running",
                Tone.NEUTRAL,
                "It is still running. These are the figures so far, and no verdict.",
                summary.stream().filter(part -> !Part.Command.resumes(part)).toList(),
                details,
                overview == null
                        ? null
                        : new Overview(
                                overview.compared(), overview.speed(), overview.covers(), "Wait for it to end."));
    }

    List<Part.Fact> facts() {
        return overview == null
                ? List.of()
                : Stream.of(
                                new Part.Fact("What ran", overview.compared()),
                                new Part.Fact("Speed", overview.speed()),
                                new Part.Fact("Checked", overview.covers()),
                                new Part.Fact("Next", overview.next()))
                        .filter(fact -> !fact.text().isEmpty())
                        .toList();
    }

    /** The files that its text refers to, which go beside the evidence. */
    public List<Part.Attachment> attachments() {
        return allParts().stream()
                .filter(Part.Attachment.class::isInstance)
                .map(Part.Attachment.class::cast)
                .toList();
    }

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
