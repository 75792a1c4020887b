package dev.paceproof.report.chart;

import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** A linear scale that ends on round numbers. */
record Axis(double low, double high, double step, double fromPx, double toPx) {
    static Axis covering(DoubleStream values, boolean whole, double fromPx, double toPx) {
        var range = values.filter(Double::isFinite).summaryStatistics();
        double min = range.getCount() == 0 ? 0 : range.getMin();
        double max = range.getCount() == 0 ? 1 : range.getMax();
        if (max == min) {
            double margin = whole || min == 0 ? 1 : Math.abs(min) / 10;
            min -= margin;
            max += margin;
        }
        double rough = (max - min) / 6;
        double magnitude = Math.pow(10, Math.floor(Math.log10(rough)));
        double round = DoubleStream.of(1, 2, 5)
                        .filter(factor -> factor * magnitude >= rough)
                        .findFirst()
                        .orElse(10)
                * magnitude;
        double step = whole ? Math.max(1, round) : round;
        return whole
                ? new Axis(min - 0.5, max + 0.5, step, fromPx, toPx)
                : new Axis(Math.floor(min / step) * step, Math.ceil(max / step) * step, step, fromPx, toPx);
    }

    boolean holds(double value) {
        return low - 1e-9 * step <= value && value <= high + 1e-9 * step;
    }

    /** A value that is off the scale stands at its edge. */
    double pixel(double value) {
        return Math.round(10 * (fromPx + (Math.clamp(value, low, high) - low) / (high - low) * (toPx - fromPx))) / 10.0;
    }

    List<Double> ticks() {
        return LongStream.rangeClosed((long) Math.ceil(low / step - 1e-9), (long) Math.floor(high / step + 1e-9))
                .mapToObj(multiple -> multiple * step)
                .toList();
    }

    String label(double tick) {
        int decimals = (int) Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
        return String.format(Locale.ROOT, "%,." + decimals + "f", tick);
    }
}
