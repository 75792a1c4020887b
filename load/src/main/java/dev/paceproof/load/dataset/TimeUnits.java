package dev.paceproof.load.dataset;

import dev.paceproof.evidence.spec.DatasetOptions.TimestampUnit;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.dataset.row.Row;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the unit of timestamps whose key names none, from a trace's format or its numbers. */
final class TimeUnits {
    /** The years 2001 to 2096, in seconds since 1970. */
    private static final double FIRST_EPOCH_S = 1e9;

    private static final double LAST_EPOCH_S = 4e9;

    /** As milliseconds, smaller gaps are over 200 requests a second, which few traces are. */
    private static final double SUSPECT_GAP = 5;

    private final DoubleSummaryStatistics numbers = new DoubleSummaryStatistics();
    private boolean fractions;

    void add(double number) {
        numbers.accept(number);
        fractions |= number != Math.rint(number);
    }

    boolean any() {
        return numbers.getCount() > 0;
    }

    /** Nothing where neither says. */
    Optional<TimestampUnit> find(Row.Shape shape) {
        Optional<TimestampUnit> ofEpoch = Stream.of(TimestampUnit.values())
                .filter(unit -> numbers.getMin() * unit.ms() / 1000 >= FIRST_EPOCH_S
                        && numbers.getMax() * unit.ms() / 1000 <= LAST_EPOCH_S)
                .findFirst()
                .filter(_ -> any());
        return ofEpoch.or(() ->
                Optional.of(TimestampUnit.S).filter(_ -> shape == Row.Shape.BURSTGPT || shape == Row.Shape.BAILIAN));
    }

    /** A warning, where milliseconds were assumed and seconds look as likely. */
    Optional<String> doubt(Row.Shape shape) {
        double span = numbers.getMax() - numbers.getMin();
        boolean suspect = span > 0
                && (span / (numbers.getCount() - 1) <= SUSPECT_GAP
                        || (shape != Row.Shape.MOONCAKE && (fractions || span < 100)));
        return suspect && find(shape).isEmpty()
                ? Optional.of(
                        "The timestamps name no unit, and were read as milliseconds, so the first %s arrive within %s ms. If they are seconds, add --time-unit s; --time-unit ms ends this warning."
                                .formatted(Format.counted(numbers.getCount(), "row"), Format.number(span)))
                : Optional.empty();
    }
}
