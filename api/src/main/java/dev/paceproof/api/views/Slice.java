package dev.paceproof.api.views;

import java.util.List;
import java.util.function.Function;

/** One page of a list. */
public record Slice<T>(List<T> items, int total, int offset, int limit) {
    public record Request(int offset, int limit) {}

    public <R> Slice<R> map(Function<T, R> view) {
        return new Slice<>(items.stream().map(view).toList(), total, offset, limit);
    }
}
