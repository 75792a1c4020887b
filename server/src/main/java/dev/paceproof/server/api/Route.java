package dev.paceproof.server.api;

import dev.paceproof.server.http.Call;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * One route, with all that its documentation needs.
 *
 * @param takes a record for a JSON body, {@code byte[]} for a file, or null
 * @param gives the same for the answer; for a list, the type of its items
 */
public record Route(
        HandlerType method,
        String path,
        String summary,
        Caller caller,
        @Nullable Class<?> takes,
        Class<?> gives,
        boolean paged,
        Action action) {
    public enum Caller {
        ANYONE,
        OPERATOR
    }

    public interface Action {
        Object answer(Call call) throws IOException, InterruptedException;
    }

    /** An answer that is a file. */
    public record Download(String type, String name, InputStream content) {}

    static Route get(String path, String summary, Class<?> gives, Action action) {
        return new Route(HandlerType.GET, path, summary, Caller.ANYONE, null, gives, false, action);
    }

    static Route list(String path, String summary, Class<?> items, Action action) {
        return new Route(HandlerType.GET, path, summary, Caller.ANYONE, null, items, true, action);
    }

    static Route send(
            HandlerType method, String path, String summary, @Nullable Class<?> takes, Class<?> gives, Action action) {
        return new Route(method, path, summary, Caller.ANYONE, takes, gives, false, action);
    }

    Route forOperator() {
        return new Route(method, path, summary, Caller.OPERATOR, takes, gives, paged, action);
    }
}
