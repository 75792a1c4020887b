package dev.paceproof.report.chart;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.stats.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Charts of whole latency distributions. */
public final class DistributionCharts {
    private static final double[] PERCENTS =
            IntStream.rangeClosed(0, 200).mapToDouble(half -> half / 2.0).toArray();

    private DistributionCharts() {}

    /** A chart for each main metric that was measured, with a curve for each named set of requests. */
    public static List<Chart> of(Map<String, Measures> named) {
        return Stream.of(Metric.TTFT_MS, Metric.ITL_MS, Metric.E2E_MS)
                .map(metric -> chart(metric, named))
                .filter(chart -> !chart.series().isEmpty())
                .toList();
    }

    private static Chart chart(Metric metric, Map<String, Measures> named) {
        List<Chart.Series> curves = new ArrayList<>();
        int colour = 0;
        for (Map.Entry<String, Measures> entry : named.entrySet()) {
            Distribution values = entry.getValue().get(metric);
            if (values.count() > 0) {
                double[] ms = values.percentiles(PERCENTS);
                curves.add(new Chart.Series(
                        entry.getKey() + " (n = " + Format.count(values.count()) + ")",
                        Chart.Mark.LINE,
                        colour % 4,
                        IntStream.range(0, ms.length)
                                .mapToObj(i -> Chart.Point.at(ms[i], PERCENTS[i], ""))
                                .toList()));
            }
            colour++;
        }
        return new Chart(
                "Latency: " + metric.label(),
                "The share of samples at or under each time. Further left is faster.",
                "milliseconds",
                "% of samples",
                false,
                curves,
                List.of());
    }
}
