package dev.paceproof.report.bench;

import dev.paceproof.evidence.bench.BenchEvidence;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.result.BenchResult;
import dev.paceproof.judge.result.bench.Figures;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.report.rows.Column;
import dev.paceproof.report.rows.CsvWriter;
import dev.paceproof.report.rows.RequestColumns;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bench's two tables: a row for each request, and a row for each load. */
public final class BenchCsv {
    private BenchCsv() {}

    /** Reads the request log once, a request at a time. */
    public static void writeRequests(BenchEvidence evidence, Writer out) {
        CsvWriter csv = header(out, RequestColumns.ALL);
        evidence.read((round, request) -> csv.row(cells(round.load(), request, RequestColumns.ALL)));
    }

    public static void writeLoads(BenchResult result, Writer out) {
        List<Column<Figures>> columns = loadColumns();
        CsvWriter csv = header(out, columns);
        if (result.axis() == null) {
            csv.row(cells(null, result.figures(), columns));
        }
        result.points().forEach(point -> csv.row(cells(point.load(), point.figures(), columns)));
    }

    private static List<Column<Figures>> loadColumns() {
        List<Column<Figures>> columns = new ArrayList<>();
        columns.add(new Column<>("completed", figures -> figures.requests().completed()));
        columns.add(new Column<>("failed", figures -> figures.requests().failed()));
        columns.add(new Column<>("input_tokens", figures -> figures.tokens().input()));
        columns.add(new Column<>("output_tokens", figures -> figures.tokens().output()));
        columns.add(new Column<>("duration_s", Figures::durationS));
        columns.add(new Column<>("requests_per_s", Figures::requestsPerS));
        columns.add(new Column<>("output_tokens_per_s", Figures::outputTokensPerS));
        columns.add(new Column<>("peak_output_tokens_per_s", Figures::peakOutputTokensPerS));
        columns.add(new Column<>(
                "good_share",
                figures -> figures.goodput() == null ? null : figures.goodput().share()));
        for (Metric metric : Metric.values()) {
            columns.add(new Column<>(
                    metric.key() + "_mean", figures -> Cells.value(figures.metric(metric), Summary::mean)));
            columns.add(new Column<>(
                    metric.key() + "_median", figures -> Cells.value(figures.metric(metric), Summary::median)));
            columns.add(
                    new Column<>(metric.key() + "_p90", figures -> Cells.value(figures.metric(metric), Summary::p90)));
            columns.add(
                    new Column<>(metric.key() + "_p99", figures -> Cells.value(figures.metric(metric), Summary::p99)));
        }
        return columns;
    }

    private static <T> CsvWriter header(Writer out, List<Column<T>> columns) {
        CsvWriter csv = new CsvWriter(out);
        csv.row(Stream.concat(Stream.of("load"), columns.stream().map(Column::name))
                .toList());
        return csv;
    }

    private static <T> List<@Nullable Object> cells(@Nullable Double load, T item, List<Column<T>> columns) {
        List<@Nullable Object> cells = new ArrayList<>();
        cells.add(load);
        columns.forEach(column -> cells.add(column.value().apply(item)));
        return cells;
    }
}
