package dev.paceproof.report.page;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.text.Format;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page as GitHub-flavoured Markdown for a pull request, with the details folded away. */
public final class MarkdownRenderer {
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*\\[\\]|~#!$]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])");
    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private MarkdownRenderer() {}

    public static String render(Page page) {
        Overview first = page.overview();
        if (first != null) {
            long warnings = page.summary().stream()
                    .mapToLong(part ->
                            part instanceof Part.Notes notes && notes.label().equals("warning")
                                    ? notes.items().size()
                                    : 0)
                    .sum();
            return "## " + text(page.title()) + ": " + text(page.badge()) + "\n"
                    + Stream.of(
                                    new Part.Fact(
                                            "Verdict",
                                            page.headline()
                                                    + (first.speed().isEmpty() ? "" : " Speed: " + first.speed())),
                                    new Part.Fact("What ran", first.compared()),
                                    new Part.Fact("Checked", first.covers()),
                                    new Part.Fact(
                                            "Next",
                                            first.next()
                                                    + (warnings == 0
                                                            ? ""
                                                            : " The report has " + Format.counted(warnings, "warning")
                                                                    + ".")))
                            .map(MarkdownRenderer::line)
                            .collect(joining())
                    + "\n<details><summary>The whole report</summary>\n\n" + render(page.allParts()) + "\n</details>\n";
        }
        String details = render(page.details());
        return "## " + text(page.title()) + ": " + text(page.badge()) + "\n\n" + text(page.headline()) + "\n\n"
                + render(page.summary())
                + (details.isEmpty() ? "" : "\n<details><summary>Details</summary>\n\n" + details + "\n</details>\n");
    }

    private static String render(List<Part> parts) {
        return parts.stream()
                .map(MarkdownRenderer::render)
                .filter(text -> !text.isEmpty())
                .collect(joining("\n"));
    }

    private static String render(Part part) {
        return switch (part) {
            case Part.Heading(String heading) -> "### " + text(heading) + "\n";
            case Part.Paragraph(String paragraph) -> text(paragraph) + "\n";
            case Part.Notes notes ->
                notes.items().stream()
                        .map(item -> "- **" + text(notes.label()) + ":** " + text(item) + "\n")
                        .collect(joining());
            case Part.Tiles(List<Part.Tile> tiles) ->
                tiles.stream()
                        .map(tile -> "- " + text(tile.label()) + ": **" + text(tile.value()) + "**"
                                + (tile.note().isEmpty() ? "" : " (" + text(tile.note()) + ")") + "\n")
                        .collect(joining());
            case Part.Table(List<String> header, List<List<String>> rows, boolean numeric) ->
                row(header) + "|---|" + (numeric ? "--:|" : "---|").repeat(header.size() - 1) + "\n"
                        + rows.stream().map(MarkdownRenderer::row).collect(joining());
            case Part.Verbatim(String label, String verbatim) -> {
                int longest = BACKTICKS
                        .matcher(verbatim)
                        .results()
                        .mapToInt(run -> run.group().length())
                        .max()
                        .orElse(0);
                String fence = "`".repeat(Math.max(3, longest + 1));
                yield text(label) + ":\n\n" + fence + "text\n" + TerminalText.safe(TerminalText.excerpt(verbatim))
                        + "\n" + fence + "\n";
            }
            case Part.Command(String label, String line) -> render(new Part.Verbatim(label, line));
            case Part.Facts(List<Part.Fact> facts) ->
                facts.stream().map(MarkdownRenderer::line).collect(joining());
            case Part.Charts _, Part.Intervals _, Part.Attachment _ -> "";
        };
    }

    private static String row(List<String> cells) {
        return cells.stream().map(MarkdownRenderer::text).collect(joining(" | ", "| ", " |\n"));
    }

    /** The zero-width spaces keep a forge from turning text into a mention or a link. */
    private static String text(String plain) {
        return MARKUP.matcher(TerminalText.oneLine(plain))
                .replaceAll("\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "@&#8203;")
                .replace("://", ":&#8203;//");
    }

    private static String line(Part.Fact fact) {
        return "- **" + text(fact.label()) + ":** " + text(fact.text()) + "\n";
    }
}
