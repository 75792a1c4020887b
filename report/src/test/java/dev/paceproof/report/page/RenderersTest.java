package dev.paceproof.report.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paceproof.report.chart.Chart;
import java.util.List;
import org.junit.jupiter.api.Test;

class RenderersTest {
    private static final String HOSTILE = "<script>x</script> ``` | [a](b) @all \u001b[2J\r\u202e\"'";

    private final Page page = new Page(
            HOSTILE,
            "bad",
            Page.Tone.BAD,
            HOSTILE,
            List.of(
                    new Part.Heading(HOSTILE),
                    new Part.Paragraph(HOSTILE),
                    new Part.Notes("note", Page.Tone.BAD, List.of(HOSTILE)),
                    new Part.Tiles(List.of(new Part.Tile(HOSTILE, HOSTILE, HOSTILE))),
                    new Part.Table(List.of("a", "b"), List.of(List.of(HOSTILE + "\nnext", HOSTILE)), true),
                    new Part.Charts(List.of(new Chart(
                            HOSTILE,
                            HOSTILE,
                            HOSTILE,
                            HOSTILE,
                            true,
                            List.of(new Chart.Series(
                                    HOSTILE, Chart.Mark.DOTS, 0, List.of(Chart.Point.at(1, 1, HOSTILE)))),
                            List.of(new Chart.Guide(HOSTILE, 1)))))),
            List.of(new Part.Verbatim("log", HOSTILE)));

    @Test
    void htmlKeepsTextAsText() {
        assertThat(HtmlRenderer.render(page))
                .doesNotContain("<script", "NaN", "Infinity")
                .contains("&lt;script&gt;", "<circle");
    }

    @Test
    void aTerminalGetsNoControlCharacters() {
        assertThat(new TerminalRenderer(false).render(page))
                .doesNotContain("\u001b", "\r", "\u202e")
                .contains("\\u001b[2J");
    }

    @Test
    void markdownKeepsItsTablesAndFences() {
        String[] proseAndLog = MarkdownRenderer.render(page).split("````text\n", -1);
        assertThat(proseAndLog).hasSize(2);
        assertThat(proseAndLog[0]).doesNotContain("<script", "[a](b)", "@all", "```");
        assertThat(proseAndLog[0].lines().filter(line -> line.startsWith("|")))
                .hasSize(3)
                .allMatch(row ->
                        row.replace("\\|", "").chars().filter(c -> c == '|').count() == 3);
    }

    @Test
    void anEscapeByteReachesNoHtml() {
        String text = "a" + (char) 27 + "[2J";
        assertThat(HtmlRenderer.render(new Page(
                        text,
                        text,
                        Page.Tone.GOOD,
                        text,
                        List.of(new Part.Table(List.of(text), List.of(List.of(text)), false)),
                        List.of())))
                .doesNotContain(text)
                .contains("u001b[2J");
    }
}
