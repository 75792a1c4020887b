package dev.paceproof.spec.read;

import dev.paceproof.spec.input.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Turns a factor's range into its values. Both ends are always among them. */
final class Ranges {
    static final int MOST_VALUES = 256;

    private static final int EVEN_STEPS = 8;

    private Ranges() {}

    static List<Value> values(Value range, Optional<Value> step) {
        List<Value> ends = range.isList()
                ? range.items()
                : Stream.of(range.text().split("\\.\\.|,", -1))
                        .map(range::withText)
                        .toList();
        if (ends.size() != 2 || number(ends.getFirst()).compareTo(number(ends.getLast())) >= 0) {
            throw range.error("must be a lower and a higher number, as [16, 512] or 16..512.");
        }
        BigDecimal low = number(ends.getFirst());
        BigDecimal high = number(ends.getLast());
        boolean whole = low.scale() <= 0 && high.scale() <= 0;
        UnaryOperator<BigDecimal> next =
                step.map(given -> given(given, whole)).orElseGet(() -> usual(low, high, whole));
        List<BigDecimal> values = new ArrayList<>();
        for (BigDecimal value = low; value.compareTo(high) < 0; value = next.apply(value)) {
            if (values.size() == MOST_VALUES - 1 || next.apply(value).compareTo(value) <= 0) {
                throw step.orElse(range)
                        .error("must lead from one end of the range to the other in at most " + MOST_VALUES
                                + " values. Take a larger step.");
            }
            values.add(value);
        }
        values.add(high);
        return values.stream()
                .map(value -> range.withText(value.stripTrailingZeros().toPlainString()))
                .toList();
    }

    private static BigDecimal number(Value value) {
        return BigDecimal.valueOf(value.number(-1e15, 1e15)).stripTrailingZeros();
    }

    private static UnaryOperator<BigDecimal> given(Value step, boolean whole) {
        String text = step.text().strip();
        if (!text.matches("(?is)[x×*].*")) {
            return number(step)::add;
        }
        BigDecimal factor = number(step.withText(text.substring(1)));
        return value -> whole
                ? value.multiply(factor).setScale(0, RoundingMode.CEILING)
                : value.multiply(factor).round(new MathContext(3, RoundingMode.CEILING));
    }

    private static UnaryOperator<BigDecimal> usual(BigDecimal low, BigDecimal high, boolean whole) {
        if (whole && low.signum() > 0 && high.compareTo(low.multiply(BigDecimal.valueOf(EVEN_STEPS))) >= 0) {
            return value -> value.add(value);
        }
        BigDecimal step =
                high.subtract(low).divide(BigDecimal.valueOf(EVEN_STEPS), new MathContext(1, RoundingMode.CEILING));
        return (whole ? step.max(BigDecimal.ONE) : step)::add;
    }
}
