package dev.paceproof.load.http;

import dev.paceproof.dialects.spi.Reply;
import dev.paceproof.dialects.spi.ServerRoutes;
import dev.paceproof.evidence.json.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One server, and what has been learned of its habits. Making one does no I/O. Thread-safe. */
public final class Server implements ServerRoutes, AutoCloseable {
    private static final SortedMap<String, String> NO_HEADERS = Collections.emptySortedMap();

    private final Address address;
    private final SortedMap<String, String> headers;
    private final Dialer dialer;
    private final Set<ConnectionPool> pools = ConcurrentHashMap.newKeySet();
    private final Set<String> refusedFields = ConcurrentHashMap.newKeySet();
    private final AtomicInteger answersPerConnection = new AtomicInteger(Integer.MAX_VALUE);

    private volatile Address.Style style;
    private volatile List<URI> metricsPages = List.of();
    private volatile List<String> modelsChosenFrom = List.of();

    Server(Address address, SortedMap<String, String> headers, Tls tls) {
        style = address.style();
        this.address = address;
        this.headers = new TreeMap<>(headers);
        this.dialer = new Dialer(address, tls);
    }

    /** The URL may end in {@code /v1} or a slash, have a path prefix, and carry a user and password. */
    public static Server at(URI url, SortedMap<String, String> headers) {
        return new Server(Address.of(url), headers, Tls.FROM_ENVIRONMENT);
    }

    /** The same, with no check of its certificate. */
    public static Server unchecked(URI url, SortedMap<String, String> headers) {
        return new Server(Address.of(url), headers, Tls.UNCHECKED);
    }

    /** The path from the server's root of one of the API's routes, such as {@code /models}. */
    public String apiPath(String route) {
        return style == Address.Style.BARE ? route : "/v1" + route;
    }

    /** Whether its URL has a path that does not show where the API begins. */
    public boolean apiPathUnknown() {
        return style == Address.Style.UNKNOWN;
    }

    public void noteApiPath(boolean versioned) {
        style = versioned ? Address.Style.VERSIONED : Address.Style.BARE;
    }

    /** Notes the models that it lists, where the user named none and the first is asked for. */
    public void noteModelsChosenFrom(List<String> models) {
        modelsChosenFrom = List.copyOf(models);
    }

    public List<String> modelsChosenFrom() {
        return modelsChosenFrom;
    }

    /** One page of another server. */
    public static Reply getPage(URI url, SortedMap<String, String> headers, Duration timeout)
            throws IOException, InterruptedException {
        try (Server server = at(url.resolve("/"), headers)) {
            return server.get(
                    (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                            + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()),
                    timeout);
        }
    }

    /** Names the Prometheus pages of the workers behind this server, which stand in for its own. */
    public void readMetricsAt(List<URI> pages) {
        metricsPages = List.copyOf(pages);
    }

    public List<URI> metricsPages() {
        return metricsPages;
    }

    /** The headers that a worker needs as this server does, such as its key. */
    public SortedMap<String, String> headers() {
        return Collections.unmodifiableSortedMap(headers);
    }

    /** Paths start at the server's root. Redirects are not followed. */
    public Reply get(String path, Duration timeout) throws IOException, InterruptedException {
        return fetch(path, null, timeout, false);
    }

    @Override
    public Reply post(String path, Object jsonBody, Duration timeout) throws IOException, InterruptedException {
        return fetch(path, jsonBody, timeout, false);
    }

    @Override
    public Reply explore(String path, @Nullable Object jsonBody, Duration timeout)
            throws IOException, InterruptedException {
        return fetch(path, jsonBody, timeout, true);
    }

    private Reply fetch(String path, @Nullable Object jsonBody, Duration timeout, boolean objectsOnly)
            throws IOException, InterruptedException {
        RequestHead head = new RequestHead(jsonBody == null ? "GET" : "POST", address, path, List.of(headers));
        ReplyCollector collector = new ReplyCollector(objectsOnly);
        exchange(
                jsonBody == null ? head.withoutBody() : head.with(Json.MAPPER.writeValueAsBytes(jsonBody)),
                collector,
                timeout);
        Reply reply = collector.reply();
        return reply.ok() ? reply : new Reply(reply.status(), head.redact(reply.body()));
    }

    public RequestHead postHead(String path) {
        return postHead(path, NO_HEADERS);
    }

    public RequestHead postHead(String path, SortedMap<String, String> moreHeaders) {
        return new RequestHead("POST", address, path, List.of(headers, moreHeaders));
    }

    /** Sends one request on a connection of its own, which cannot be stale and holds no server thread afterwards. */
    public void exchange(byte[] request, ResponseListener listener, Duration timeout)
            throws IOException, InterruptedException {
        AtomicReference<@Nullable IOException> outcome = new AtomicReference<>();
        CountDownLatch ended = new CountDownLatch(1);
        try (ConnectionPool pool = pool(Loop.forUntimedCalls(), timeout)) {
            pool.loop().execute(() -> {
                pool.keepNoneIdle();
                pool.send(request, listener, (_, failure) -> {
                    outcome.set(failure);
                    ended.countDown();
                });
            });
            if (!pool.await(ended, timeout)) {
                throw new ReplyTimeoutException(timeout);
            }
            IOException failure = outcome.get();
            if (failure != null) {
                throw failure;
            }
        }
    }

    /** Looks up the host's name, so it may block. */
    public ConnectionPool pool(Loop loop, Duration timeout) {
        dialer.prepare();
        ConnectionPool pool = new ConnectionPool(loop, dialer, answersPerConnection, timeout, pools::remove);
        pools.add(pool);
        return pool;
    }

    /** For a server that is known to hang up after an answer without saying so. */
    public void reuseNoConnection() {
        answersPerConnection.set(1);
    }

    /** Notes a body field that this server turns down, so that later requests leave it out. */
    public void noteRefused(String field) {
        refusedFields.add(field);
    }

    @Override
    public boolean refuses(String field) {
        return refusedFields.contains(field);
    }

    /** Fails whatever is still in flight. */
    @Override
    public void close() {
        pools.forEach(ConnectionPool::close);
    }

    /** The URL, without anything secret. */
    @Override
    public String toString() {
        return address.toString();
    }
}
