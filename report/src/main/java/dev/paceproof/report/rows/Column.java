package dev.paceproof.report.rows;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One column of an exported table. What was not measured is null. */
public record Column<T>(String name, Function<T, @Nullable Object> value) {
    /** The same column, of something that holds a {@code T}. */
    public <U> Column<U> of(Function<U, T> part) {
        return new Column<>(name, whole -> value.apply(part.apply(whole)));
    }
}
