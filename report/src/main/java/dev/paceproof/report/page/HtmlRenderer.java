package dev.paceproof.report.page;

import static j2html.TagCreator.*;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.summary;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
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
    private static final int LONGEST_UNFOLDED = 4000;

    private HtmlRenderer() {}

    /** Control characters are written out, since a page's source is often printed to a terminal. */
    public static String document(DomContent root) {
        return "<!DOCTYPE html>\n" + TerminalText.safe(root.render());
    }

    public static DomContent facts(Page page) {
        return page.facts().isEmpty() ? text("") : render(new Part.Facts(page.facts()));
    }

    public static String render(Page page) {
        return document(html(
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
                                                span(page.badge()).withClass("badge " + Json.word(page.tone()))),
                                        p(page.headline()).withClass("headline"),
                                        facts(page)),
                                each(page.allParts(), HtmlRenderer::render))))
                .withLang("en"));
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
                verbatim.length() > LONGEST_UNFOLDED
                        ? details(
                                summary(label + " (" + Format.count((long) verbatim.length()) + " characters)"),
                                pre(verbatim))
                        : figure(figcaption(label), pre(verbatim));
            case Part.Facts(List<Part.Fact> facts) -> dl(each(facts, fact -> each(dt(fact.label()), dd(fact.text()))));
            case Part.Attachment _ -> text("");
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
