package dev.paceproof.report.page;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A page's summary as text for a terminal. */
public final class TerminalRenderer {
    private static final int WIDTH = 100;

    private final boolean colour;

    public TerminalRenderer(boolean colour) {
        this.colour = colour;
    }

    public String render(Page page) {
        String badge = page.badge().toUpperCase(Locale.ROOT);
        String opening = wrap(badge + "  " + page.headline(), "");
        return paint(code(page.tone()), badge) + opening.substring(badge.length()) + "\n"
                + render(Stream.concat(Stream.of(new Part.Facts(page.facts())), page.summary().stream())
                        .toList());
    }

    public String render(List<Part> parts) {
        StringBuilder out = new StringBuilder();
        Part previous = null;
        for (Part part : parts) {
            String text = render(part);
            if (!text.isEmpty()) {
                boolean continues = previous == null
                        || previous instanceof Part.Heading
                        || (previous instanceof Part.Notes && part instanceof Part.Notes);
                out.append(continues ? "" : "\n").append(text);
                previous = part;
            }
        }
        return out.toString();
    }

    private String render(Part part) {
        return switch (part) {
            case Part.Heading(String text) -> paint("1", TerminalText.oneLine(text)) + "\n";
            case Part.Paragraph(String text) -> wrap(text, "");
            case Part.Notes(String label, Page.Tone tone, List<String> items) ->
                items.stream()
                        .map(item -> paint(code(tone), label + ":")
                                + wrap(label + ": " + item, "  ").substring(label.length() + 1))
                        .collect(joining());
            case Part.Tiles(List<Part.Tile> tiles) ->
                columns(
                        tiles.stream()
                                .map(tile -> List.of(tile.label(), tile.value(), tile.note()))
                                .toList(),
                        false,
                        false);
            case Part.Table(List<String> header, List<List<String>> rows, boolean numeric) ->
                columns(Stream.concat(Stream.of(header), rows.stream()).toList(), numeric, true);
            case Part.Verbatim(String label, String text) ->
                paint("1", TerminalText.oneLine(label) + ":") + "\n"
                        + TerminalText.safe(TerminalText.excerpt(text))
                                .lines()
                                .map(line -> "  | " + line + "\n")
                                .collect(joining());
            case Part.Command(String label, String line) ->
                paint("1", TerminalText.oneLine(label) + ":") + "\n  " + TerminalText.oneLine(line) + "\n";
            case Part.Facts(List<Part.Fact> facts) ->
                facts.stream()
                        .map(fact -> {
                            String label = "%-9s".formatted(fact.label() + ":");
                            return paint("1", label)
                                    + wrap(label + " " + fact.text(), " ".repeat(10))
                                            .substring(label.length());
                        })
                        .collect(joining());
            case Part.Charts _, Part.Intervals _, Part.Attachment _ -> "";
        };
    }

    private String columns(List<List<String>> table, boolean numeric, boolean headed) {
        List<List<String>> rows = table.stream()
                .map(row -> row.stream().map(TerminalText::oneLine).toList())
                .toList();
        int count = rows.isEmpty() ? 0 : rows.getFirst().size();
        int[] widths = IntStream.range(0, count)
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        StringBuilder out = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < count; column++) {
                String cell = row.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                line.append("  ").append(numeric && column > 0 ? padding + cell : cell + padding);
            }
            String text = line.toString().stripTrailing();
            out.append(headed && out.isEmpty() ? paint("2", text) : text).append('\n');
        }
        return out.toString();
    }

    private static String wrap(String text, String indent) {
        StringBuilder out = new StringBuilder();
        int lineStart = 0;
        for (String word : TerminalText.oneLine(text).split(" ", -1)) {
            if (out.length() - lineStart + word.length() >= WIDTH && out.length() - lineStart > indent.length()) {
                out.append('\n');
                lineStart = out.length();
                out.append(indent);
            } else if (!out.isEmpty()) {
                out.append(' ');
            }
            out.append(word);
        }
        return out.append('\n').toString();
    }

    private static String code(Page.Tone tone) {
        return switch (tone) {
            case GOOD -> "1;32";
            case NEUTRAL -> "1;36";
            case WARNING -> "1;33";
            case BAD -> "1;31";
        };
    }

    private String paint(String code, String text) {
        return colour ? "\u001b[" + code + "m" + text + "\u001b[0m" : text;
    }
}
