package dev.paceproof.dialects.spi;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** All that a dialect may do with a server. Paths start at the server's root. */
public interface ServerRoutes {
    Reply post(String path, Object jsonBody, Duration timeout) throws IOException, InterruptedException;

    /**
     * Tries a route that may not exist, with a POST if there is a body. It hangs up on anything but a JSON object, since a
     * server that ignores paths may answer with an endless stream.
     */
    Reply explore(String path, @Nullable Object jsonBody, Duration timeout) throws IOException, InterruptedException;

    /** Whether probing found that the server turns down this field of a request. */
    boolean refuses(String field);
}
