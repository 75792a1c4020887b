package dev.paceproof.report.bench;

import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.stats.Summary;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Picks one number from a summary that may be absent. */
final class Cells {
    private Cells() {}

    static @Nullable Double value(@Nullable Summary summary, ToDoubleFunction<Summary> statistic) {
        return summary == null ? null : statistic.applyAsDouble(summary);
    }

    static String of(@Nullable Summary summary, ToDoubleFunction<Summary> statistic) {
        return Format.number(value(summary, statistic));
    }
}
