package dev.paceproof.campaign.store;

import dev.paceproof.api.views.Slice;
import org.jdbi.v3.core.Handle;

/** Reads one page of a list. */
final class Slices {
    private Slices() {}

    /** The query is a FROM clause with what follows it, up to the order. */
    static <T> Slice<T> of(
            Handle handle, Class<T> type, Slice.Request page, String query, String order, Object... arguments) {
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
}
