package dev.paceproof.report.chart;

import static j2html.TagCreator.*;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.text.Format;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Draws a chart. Colours come from the page's style sheet, so it follows light and dark. */
public final class ChartDrawing {
    private static final int WIDTH = 480;
    private static final int HEIGHT = 280;
    private static final int LEFT = 62;
    private static final int RIGHT = WIDTH - 18;
    private static final int TOP = 12;
    private static final int BOTTOM = HEIGHT - 44;

    private final Chart chart;
    private final Axis x;
    private final Axis y;

    private ChartDrawing(Chart chart) {
        this.chart = chart;
        Focus across = Focus.of(chart.series().stream()
                .map(series -> series.mark() == Chart.Mark.LINE && !chart.wholeX() ? xs(series) : ends(xs(series)))
                .toList());
        List<Double> guides = chart.guides().stream().map(Chart.Guide::y).toList();
        Focus up = Focus.of(Stream.concat(
                        Stream.of(ends(guides)), chart.series().stream().map(series -> switch (series.mark()) {
                            // Early intervals are wide, and the last is the one that counts.
                            case BAND ->
                                series.points().reversed().stream()
                                        .limit(1)
                                        .flatMap(point -> Stream.of(point.y(), point.upperY()))
                                        .toList();
                            case LINE, DOTS, LINE_WITH_DOTS -> ys(series);
                            case LABELLED_LINE, RINGS, SPANS -> ends(ys(series));
                        }))
                .toList());
        x = Axis.covering(all(ChartDrawing::xs).filter(across::holds), chart.wholeX(), LEFT, RIGHT);
        y = Axis.covering(
                DoubleStream.concat(
                        all(ChartDrawing::ys).filter(up::holds), guides.stream().mapToDouble(value -> value)),
                chart.series().stream().anyMatch(series -> series.mark() == Chart.Mark.SPANS),
                BOTTOM,
                TOP);
    }

    private static List<Double> xs(Chart.Series series) {
        return series.points().stream()
                .flatMap(point ->
                        series.mark() == Chart.Mark.SPANS ? Stream.of(point.x(), point.upperY()) : Stream.of(point.x()))
                .toList();
    }

    private static List<Double> ys(Chart.Series series) {
        return series.points().stream()
                .flatMap(point ->
                        series.mark() == Chart.Mark.BAND ? Stream.of(point.y(), point.upperY()) : Stream.of(point.y()))
                .toList();
    }

    private static List<Double> ends(List<Double> values) {
        return values.isEmpty() ? values : List.of(Collections.min(values), Collections.max(values));
    }

    private DoubleStream all(Function<Chart.Series, List<Double>> values) {
        return chart.series().stream().map(values).flatMap(List::stream).mapToDouble(value -> value);
    }

    private String offScale() {
        return Stream.concat(
                        all(ChartDrawing::xs).filter(value -> !x.holds(value)).boxed(),
                        all(ChartDrawing::ys).filter(value -> !y.holds(value)).boxed())
                .max(Comparator.comparingDouble(Math::abs))
                .map(furthest ->
                        " A triangle marks what is off the scale, which reaches " + Format.number(furthest) + ".")
                .orElse("");
    }

    public static DomContent draw(Chart chart) {
        ChartDrawing drawing = new ChartDrawing(chart);
        return figure(
                h3(chart.title()),
                p(each(
                                chart.series().stream()
                                        .filter(series -> !series.points().isEmpty())
                                        .toList(),
                                series -> span(i().withClass(classes(series)), text(series.name()))))
                        .withClass("legend"),
                drawing.svg(),
                figcaption(chart.caption() + drawing.offScale()));
    }

    private static String classes(Chart.Series series) {
        return "c" + series.colour()
                + (series.mark() == Chart.Mark.BAND
                        ? " band"
                        : series.mark() == Chart.Mark.RINGS
                                ? " ring"
                                : series.mark() == Chart.Mark.SPANS ? " spans" : "");
    }

    private DomContent svg() {
        ContainerTag<?> svg = tag("svg");
        svg.attr("viewBox", "0 0 " + WIDTH + " " + HEIGHT).attr("role", "img").attr("aria-label", chart.title());
        for (double tick : y.ticks()) {
            svg.with(rule(y.pixel(tick), "grid"), caption(LEFT - 6, y.pixel(tick) + 4, "end", y.label(tick)));
        }
        for (double tick : x.ticks()) {
            svg.with(caption(x.pixel(tick), BOTTOM + 17, "middle", x.label(tick)));
        }
        svg.with(caption((LEFT + RIGHT) / 2.0, HEIGHT - 6, "middle", chart.xLabel()));
        svg.with(tag("g").attr("transform", "rotate(-90)")
                .with(caption(-(TOP + BOTTOM) / 2.0, 12, "middle", chart.yLabel())));
        chart.series().forEach(series -> svg.with(marks(series)));
        for (Chart.Guide guide : chart.guides()) {
            double at = y.pixel(guide.y());
            svg.with(rule(at, "guide"), caption(LEFT + 4, at > BOTTOM - 16 ? at - 4 : at + 14, "start", guide.label()));
        }
        return svg;
    }

    private DomContent marks(Chart.Series series) {
        List<Chart.Point> points = series.points();
        ContainerTag<?> group = tag("g");
        group.withClass(classes(series));
        if (series.mark() == Chart.Mark.SPANS) {
            double thickness = Math.clamp(0.7 * (y.pixel(1) - y.pixel(2)), 1, 10);
            return group.with(points.stream()
                    .map(point -> tag("line")
                            .attr("x1", x.pixel(point.x()))
                            .attr("x2", x.pixel(point.upperY()))
                            .attr("y1", y.pixel(point.y()))
                            .attr("y2", y.pixel(point.y()))
                            .attr("stroke-width", thickness)
                            .with(title(point.note())))
                    .toList());
        }
        group.with(points.stream()
                .flatMap(point ->
                        Stream.of(point.y(), point.upperY()).flatMap(height -> triangle(point.x(), height).stream()))
                .distinct()
                .limit(series.mark() == Chart.Mark.LINE ? 1 : points.size() * 2L)
                .map(place -> tag("path")
                        .attr("d", "M0 -6L5 4H-5Z")
                        .attr("transform", place)
                        .withClass("off-scale"))
                .toList());
        if (series.mark() == Chart.Mark.LABELLED_LINE) {
            group.with(labels(points));
        }
        if (series.mark() == Chart.Mark.BAND) {
            return group.with(tag("polygon")
                    .attr("points", path(points, Chart.Point::y) + " " + path(points.reversed(), Chart.Point::upperY)));
        }
        if (series.mark() != Chart.Mark.DOTS && series.mark() != Chart.Mark.RINGS) {
            group.with(tag("polyline").attr("points", path(points, Chart.Point::y)));
        }
        if (series.mark() != Chart.Mark.LINE) {
            for (Chart.Point point : points.stream()
                    .filter(each -> x.holds(each.x()) && y.holds(each.y()))
                    .toList()) {
                group.with(tag("circle")
                        .attr("cx", x.pixel(point.x()))
                        .attr("cy", y.pixel(point.y()))
                        .attr("r", series.mark() == Chart.Mark.RINGS ? 8 : 3.5)
                        .with(title(point.note())));
            }
        }
        return group;
    }

    private String path(List<Chart.Point> points, ToDoubleFunction<Chart.Point> height) {
        return points.stream()
                .map(point -> x.pixel(point.x()) + "," + y.pixel(height.applyAsDouble(point)))
                .collect(joining(" "));
    }

    private static DomContent rule(double atPx, String style) {
        return tag("line")
                .attr("x1", LEFT)
                .attr("x2", RIGHT)
                .attr("y1", atPx)
                .attr("y2", atPx)
                .withClass(style);
    }

    private static DomContent caption(double xPx, double yPx, String anchor, String words) {
        return tag("text")
                .attr("x", xPx)
                .attr("y", yPx)
                .attr("text-anchor", anchor)
                .withText(words);
    }

    /** Where a triangle stands at the edge, and how it is turned to point at a value beyond. */
    private Optional<String> triangle(double across, double up) {
        return x.holds(across) && y.holds(up)
                ? Optional.empty()
                : Optional.of("translate(" + x.pixel(across) + " " + y.pixel(up) + ") rotate("
                        + (across > x.high() ? 90 : across < x.low() ? 270 : up > y.high() ? 0 : 180) + ")");
    }

    /** Points that would write over each other share one label. */
    private List<DomContent> labels(List<Chart.Point> points) {
        Map<Chart.Point, List<String>> notes = new LinkedHashMap<>();
        for (Chart.Point point : points) {
            Chart.Point place = notes.keySet().stream()
                    .filter(other -> Math.abs(x.pixel(other.x()) - x.pixel(point.x())) < 24
                            && Math.abs(y.pixel(other.y()) - y.pixel(point.y())) < 13)
                    .findFirst()
                    .orElse(point);
            notes.computeIfAbsent(place, _ -> new ArrayList<>()).add(point.note());
        }
        return notes.entrySet().stream()
                .map(label -> caption(
                        x.pixel(label.getKey().x()) - 8,
                        Math.max(TOP + 6, y.pixel(label.getKey().y()) - 8),
                        "end",
                        String.join(", ", label.getValue())))
                .toList();
    }
}
