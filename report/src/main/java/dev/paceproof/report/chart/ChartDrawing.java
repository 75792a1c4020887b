package dev.paceproof.report.chart;

import static j2html.TagCreator.*;
import static java.util.stream.Collectors.joining;

import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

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
        List<Chart.Point> points = chart.series().stream()
                .flatMap(series -> series.points().stream())
                .toList();
        x = Axis.covering(points.stream().mapToDouble(Chart.Point::x), chart.wholeX(), LEFT, RIGHT);
        y = Axis.covering(
                DoubleStream.concat(
                        points.stream().flatMapToDouble(point -> DoubleStream.of(point.y(), point.upperY())),
                        chart.guides().stream().mapToDouble(Chart.Guide::y)),
                false,
                BOTTOM,
                TOP);
    }

    public static DomContent draw(Chart chart) {
        return figure(
                h3(chart.title()),
                p(each(chart.series(), series -> span(i().withClass(classes(series)), text(series.name()))))
                        .withClass("legend"),
                new ChartDrawing(chart).svg(),
                figcaption(chart.caption()));
    }

    private static String classes(Chart.Series series) {
        return "c" + series.colour()
                + (series.mark() == Chart.Mark.BAND ? " band" : series.mark() == Chart.Mark.RINGS ? " ring" : "");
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
        if (series.mark() == Chart.Mark.BAND) {
            return group.with(tag("polygon")
                    .attr("points", path(points, Chart.Point::y) + " " + path(points.reversed(), Chart.Point::upperY)));
        }
        if (series.mark() != Chart.Mark.DOTS && series.mark() != Chart.Mark.RINGS) {
            group.with(tag("polyline").attr("points", path(points, Chart.Point::y)));
        }
        if (series.mark() != Chart.Mark.LINE) {
            for (Chart.Point point : points) {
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
}
