package dev.paceproof.report.chart;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * The part of an axis that is worth showing. A value far from all the others would flatten them, so it is left off the scale
 * and marked.
 */
record Focus(double low, double high) {
    /** How far the scale reaches past the usual values, in widths of their range. */
    private static final double REACH = 2;

    /** Each list keeps its middle four fifths in view, and a list of up to five values keeps all. */
    static Focus of(List<List<Double>> lists) {
        DoubleSummaryStatistics usual = lists.stream()
                .flatMapToDouble(values -> {
                    double[] sorted = values.stream()
                            .mapToDouble(value -> value)
                            .filter(Double::isFinite)
                            .sorted()
                            .toArray();
                    int outer = sorted.length <= 5 ? 0 : Math.ceilDiv(sorted.length, 10);
                    return Arrays.stream(sorted, outer, sorted.length - outer);
                })
                .summaryStatistics();
        double reach = Math.max(REACH * (usual.getMax() - usual.getMin()), Math.abs(usual.getMax()) / 2);
        return new Focus(usual.getMin() - reach, usual.getMax() + reach);
    }

    boolean holds(double value) {
        return low <= value && value <= high;
    }
}
