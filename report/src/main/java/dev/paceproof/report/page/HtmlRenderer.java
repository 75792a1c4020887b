package dev.paceproof.report.page;

import static j2html.TagCreator.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.chart.ChartDrawing;
import dev.paceproof.report.chart.IntervalChart;
import dev.paceproof.report.chart.IntervalDrawing;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** A page as one HTML file with no script, which loads nothing from elsewhere. */
public final class HtmlRenderer {
    private HtmlRenderer() {}

    public static String render(Page page) {
        return "<!DOCTYPE html>\n"
                + html(
                                head(
                                        meta().withCharset("utf-8"),
                                        meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                                        meta().attr("http-equiv", "Content-Security-Policy")
                                                .withContent("default-src 'none'; style-src 'unsafe-inline'"),
                                        title(page.title() + ": " + page.badge()),
                                        style().with(rawHtml(styleSheet()))),
                                body(main(
                                        header(
                                                p("Paceproof").withClass("brand"),
                                                h1(
                                                        text(page.title() + " "),
                                                        span(page.badge())
                                                                .withClass("badge " + Json.word(page.tone()))),
                                                p(page.headline()).withClass("headline")),
                                        each(page.allParts(), HtmlRenderer::render))))
                        .withLang("en")
                        .render();
    }

    public static DomContent render(Part part) {
        return switch (part) {
            case Part.Heading(String heading) -> h2(heading);
            case Part.Paragraph(String paragraph) -> p(paragraph);
            case Part.Notes(String label, Page.Tone tone, List<String> items) ->
                each(items, item -> p(strong(label + ": "), text(item)).withClass("note " + Json.word(tone)));
            case Part.Tiles(List<Part.Tile> tiles) ->
                div(each(tiles, tile -> div(span(tile.label()), strong(tile.value()), small(tile.note()))))
                        .withClass("tiles");
            case Part.Table(List<String> header, List<List<String>> rows, boolean numeric) ->
                scrolling(
                        "Table",
                        table(
                                        thead(tr(each(header, cell -> th(cell)))),
                                        tbody(each(
                                                rows,
                                                row -> tr(each(
                                                        row,
                                                        cell -> td(cell).withCondClass(
                                                                        cell.endsWith(Part.Table.WORSE), "worse"))))))
                                .withClass(numeric ? "numeric" : "words"));
            case Part.Verbatim(String label, String verbatim) ->
                figure(figcaption(label), pre(TerminalText.safe(verbatim)));
            case Part.Command(String label, String line) -> render(new Part.Verbatim(label, line));
            case Part.Intervals(IntervalChart chart) -> chart.rows().isEmpty() ? text("") : IntervalDrawing.draw(chart);
            case Part.Charts(List<Chart> charts) ->
                div(each(charts, ChartDrawing::draw)).withClass("charts");
        };
    }

    public static String styleSheet() {
        try (InputStream in = requireNonNull(HtmlRenderer.class.getResourceAsStream("report.css"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Where it is wider than the screen, it can be scrolled, by keyboard too, and the style sheet says so. */
    public static DomContent scrolling(String name, DomContent table) {
        return div(table)
                .withClass("scroll")
                .withTabindex(0)
                .attr("role", "region")
                .attr("aria-label", name);
    }
}
