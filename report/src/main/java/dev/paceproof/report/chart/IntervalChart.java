package dev.paceproof.report.chart;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Estimates with their intervals, one to a row, on a shared scale.
 *
 * @param bar what an interval must clear, drawn as a dashed line; zero is always drawn
 */
public record IntervalChart(
        String title,
        String caption,
        String axisLabel,
        @Nullable Double bar,
        List<Row> rows) {
    /**
     * Both figures are shares, and are shown as percentages.
     *
     * @param proven false for a rough figure, which is drawn hollow and grey
     */
    public record Row(String label, double value, @Nullable List<Double> interval, boolean proven) {}
}
