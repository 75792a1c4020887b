package dev.paceproof.campaign.store;

import java.util.List;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** One page of a list. */
public record Slice<T>(List<T> items, int total, int offset, int limit) {
    public record Request(int offset, int limit) {}

    /** The query is a FROM clause with what follows it, up to the order. */
    static <T> Slice<T> of(
            Handle handle, Class<T> type, Request page, String query, String order, Object... arguments) {
        return new Slice<>(
                handle.select(
                                "SELECT * FROM " + query + " ORDER BY " + order + " LIMIT " + page.limit() + " OFFSET "
                                        + page.offset(),
                                arguments)
                        .mapTo(type)
                        .list(),
                handle.select("SELECT count(*) FROM " + query, arguments)
                        .mapTo(int.class)
                        .one(),
                page.offset(),
                page.limit());
    }

    public <R> Slice<R> map(Function<T, R> view) {
        return new Slice<>(items.stream().map(view).toList(), total, offset, limit);
    }
}
