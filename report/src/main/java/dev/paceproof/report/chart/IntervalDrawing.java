package dev.paceproof.report.chart;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.figure;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.span;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.title;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.text.Format;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Draws an interval chart. Labels are HTML and places are percentages, so text keeps its size on a phone. */
public final class IntervalDrawing {
    /** An interval from few pairs can be so wide that it would squeeze every estimate into one spot. */
    private static final double WIDEST_REACH = 0.5;

    private final IntervalChart chart;
    private final Axis axis;

    private IntervalDrawing(IntervalChart chart) {
        this.chart = chart;
        Stream<Double> ends = chart.rows().stream()
                .flatMap(row -> requireNonNullElse(row.interval(), List.of(row.value())).stream()
                        .map(end -> Math.clamp(end, row.value() - WIDEST_REACH, row.value() + WIDEST_REACH)));
        axis = Axis.covering(
                Stream.concat(ends, Stream.of(0.0, requireNonNullElse(chart.bar(), 0.0)))
                        .mapToDouble(share -> 100 * share),
                false,
                5,
                95);
    }

    public static DomContent draw(IntervalChart chart) {
        IntervalDrawing drawing = new IntervalDrawing(chart);
        return figure(
                h3(chart.title()),
                div(each(chart.rows(), row -> each(span(row.label()), drawing.row(row))), span(), drawing.scale())
                        .withClass("intervals"),
                figcaption(chart.caption()
                        + (chart.rows().stream()
                                        .flatMap(row -> requireNonNullElse(row.interval(), List.<Double>of()).stream())
                                        .allMatch(end -> drawing.axis.holds(100 * end))
                                ? ""
                                : " A triangle marks an interval that runs off the scale.")));
    }

    private DomContent row(IntervalChart.Row row) {
        String words = row.label() + ": " + Format.percent(row.value())
                + (row.interval() == null ? "" : ", " + Format.interval(row.interval()));
        ContainerTag<?> svg = tag("svg");
        svg.attr("role", "img")
                .attr("aria-label", words)
                .withClass(row.proven() ? "c1" : "c0 rough")
                .with(title(words));
        axis.ticks().forEach(tick -> svg.with(line(tick / 100, tick / 100, "0", "100%", tick == 0 ? "zero" : "grid")));
        Optional.ofNullable(chart.bar()).ifPresent(bar -> svg.with(line(bar, bar, "0", "100%", "guide")));
        Optional.ofNullable(row.interval())
                .ifPresent(ends -> svg.with(line(ends.getFirst(), ends.getLast(), "50%", "50%", "reach")));
        requireNonNullElse(row.interval(), List.<Double>of()).stream()
                .filter(end -> !axis.holds(100 * end))
                .forEach(end -> svg.with(tag("text")
                        .attr("x", place(end))
                        .attr("y", "50%")
                        .attr("dy", 4)
                        .attr("text-anchor", "middle")
                        .withText(end < row.value() ? "◀" : "▶")));
        return svg.with(
                tag("circle").attr("cx", place(row.value())).attr("cy", "50%").attr("r", 4.5));
    }

    private DomContent scale() {
        ContainerTag<?> svg = tag("svg");
        svg.withClass("scale");
        axis.ticks().forEach(tick -> svg.with(words(place(tick / 100), 15, axis.label(tick))));
        return svg.with(words("50%", 33, chart.axisLabel()));
    }

    private static DomContent words(String x, int yPx, String text) {
        return tag("text")
                .attr("x", x)
                .attr("y", yPx)
                .attr("text-anchor", "middle")
                .withText(text);
    }

    private DomContent line(double fromShare, double toShare, String top, String bottom, String style) {
        return tag("line")
                .attr("x1", place(fromShare))
                .attr("x2", place(toShare))
                .attr("y1", top)
                .attr("y2", bottom)
                .withClass(style);
    }

    private String place(double share) {
        return axis.pixel(100 * share) + "%";
    }
}
