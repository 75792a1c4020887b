package dev.paceproof.report.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.bench.Goals;
import dev.paceproof.evidence.bench.Sweep.Axis;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.BenchResult.Point;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.report.chart.Chart;
import dev.paceproof.report.page.Part;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a page that set a sweep's loads side by side. */
final class SweepParts {
    private SweepParts() {}

    /** At least one request must have completed. */
    static String sentence(Axis axis, BenchResult result) {
        BenchResult.Search search = result.search();
        if (search == null) {
            Point best = Collections.max(result.points(), Comparator.comparingDouble(SweepParts::throughput));
            return "The most was %s output tokens a second, at %s."
                            .formatted(Format.number(throughput(best)), axis.describe(best.load()))
                    + (best.figures().goodput() == null
                            ? ""
                            : bestKept(result.points())
                                    .map(kept -> " The best load that keeps the ceilings is %s, with %s."
                                            .formatted(axis.describe(kept.load()), Format.number(throughput(kept))))
                                    .orElse(" No load kept the ceilings."));
        }
        Double highest = search.highestLoad();
        Double broken = search.lowestBrokenLoad();
        if (highest == null) {
            return "No load kept the ceilings, down to %s.".formatted(axis.describe(requireNonNull(broken)));
        }
        return broken == null
                ? "Every load kept the ceilings, up to %s; going higher needs more requests."
                        .formatted(axis.describe(highest))
                : "The highest load that kept the ceilings is %s; %s broke them."
                        .formatted(axis.describe(highest), axis.describe(broken));
    }

    private static double throughput(Point point) {
        return requireNonNullElse(point.figures().outputTokensPerS(), 0.0);
    }

    private static List<Point> rising(List<Point> points) {
        return points.stream().sorted(Comparator.comparingDouble(Point::load)).toList();
    }

    static Part table(Axis axis, List<Point> points) {
        boolean goals = points.stream().anyMatch(point -> point.figures().goodput() != null);
        List<List<String>> rows = new ArrayList<>();
        for (Point point : rising(points)) {
            Figures figures = point.figures();
            Figures.Goodput goodput = figures.goodput();
            List<String> row = List.of(
                    axis == Axis.CONCURRENCY ? Format.count(Math.round(point.load())) : Format.number(point.load()),
                    Format.number(figures.requestsPerS()),
                    Format.number(figures.outputTokensPerS()),
                    Cells.of(figures.metric(Metric.TTFT_MS), Summary::median),
                    Cells.of(figures.metric(Metric.TTFT_MS), Summary::p99),
                    Cells.of(figures.metric(Metric.TPOT_MS), Summary::median),
                    Cells.of(figures.metric(Metric.E2E_FROM_SCHEDULE_MS), Summary::p99),
                    Format.count(figures.requests().failed()),
                    goodput == null ? Format.ABSENT : Format.percent(goodput.share()));
            rows.add(goals ? row : row.subList(0, row.size() - 1));
        }
        List<String> header = List.of(
                Json.word(axis),
                "requests/s",
                "tokens/s",
                "first token p50",
                "p99",
                "per token p50",
                "end p99",
                "failed",
                "good");
        return new Part.Table(goals ? header : header.subList(0, header.size() - 1), rows, true);
    }

    static List<Chart> charts(Axis axis, List<Point> points, @Nullable Goals goals) {
        List<Point> measured =
                rising(points).stream().filter(point -> throughput(point) > 0).toList();
        return Stream.of(
                        latency(axis, measured, Metric.TTFT_MS, goals == null ? null : goals.ttftMs()),
                        latency(axis, measured, Metric.TPOT_MS, goals == null ? null : goals.tpotMs()),
                        latency(axis, measured, Metric.E2E_FROM_SCHEDULE_MS, goals == null ? null : goals.e2eMs()),
                        byLoad(axis, measured))
                .filter(chart -> !chart.series().getFirst().points().isEmpty())
                .toList();
    }

    private static Chart latency(Axis axis, List<Point> points, Metric metric, @Nullable Double ceilingMs) {
        Function<ToDoubleFunction<Summary>, List<Chart.Point>> curve = statistic -> points.stream()
                .flatMap(point -> Stream.ofNullable(point.figures().metric(metric))
                        .map(summary -> Chart.Point.at(
                                throughput(point),
                                statistic.applyAsDouble(summary),
                                BigDecimal.valueOf(point.load())
                                        .stripTrailingZeros()
                                        .toPlainString())))
                .toList();
        return new Chart(
                "Latency against throughput: " + metric.label(),
                "Each dot is labelled with its " + (axis == Axis.CONCURRENCY ? "concurrency" : "requests a second")
                        + ". Where the curve turns upwards, more load only adds waiting.",
                "output tokens/s",
                "milliseconds",
                false,
                List.of(
                        new Chart.Series("median", Chart.Mark.LINE_WITH_DOTS, 0, curve.apply(Summary::median)),
                        new Chart.Series("p99", Chart.Mark.LABELLED_LINE, 1, curve.apply(Summary::p99)),
                        new Chart.Series(
                                "best within the ceilings",
                                Chart.Mark.RINGS,
                                2,
                                bestKept(points).stream()
                                        .flatMap(best -> curve.apply(Summary::p99).stream()
                                                .filter(dot -> dot.x() == throughput(best)))
                                        .toList())),
                ceilingMs == null ? List.of() : List.of(new Chart.Guide("ceiling", ceilingMs)));
    }

    private static Chart byLoad(Axis axis, List<Point> points) {
        List<Chart.Point> all = new ArrayList<>();
        List<Chart.Point> good = new ArrayList<>();
        for (Point point : points) {
            all.add(Chart.Point.at(point.load(), throughput(point), axis.describe(point.load())));
            Figures.Goodput goodput = point.figures().goodput();
            if (goodput != null) {
                good.add(Chart.Point.at(point.load(), goodput.outputTokensPerS(), axis.describe(point.load())));
            }
        }
        List<Chart.Series> series =
                new ArrayList<>(List.of(new Chart.Series("all requests", Chart.Mark.LINE_WITH_DOTS, 0, all)));
        if (!good.isEmpty()) {
            series.add(new Chart.Series("within the ceilings", Chart.Mark.LINE_WITH_DOTS, 2, good));
        }
        return new Chart(
                "Throughput against load",
                "It flattens where the server is full.",
                axis == Axis.CONCURRENCY ? "concurrency" : "requests/s offered",
                "output tokens/s",
                axis == Axis.CONCURRENCY,
                series,
                List.of());
    }

    private static Optional<Point> bestKept(List<Point> points) {
        return points.stream()
                .filter(point -> point.figures().goodput() != null
                        && point.figures().goodput().kept())
                .max(Comparator.comparingDouble(SweepParts::throughput));
    }
}
