package dev.paceproof.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.api.views.Health;
import dev.paceproof.api.views.Problem;
import dev.paceproof.api.views.Refusal;
import dev.paceproof.api.views.RoundState;
import dev.paceproof.campaign.hooks.Hooks;
import dev.paceproof.campaign.hosts.Fleet;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.report.page.HtmlRenderer;
import dev.paceproof.server.api.Api;
import dev.paceproof.server.api.FleetApi;
import dev.paceproof.server.api.OpenApi;
import dev.paceproof.server.api.Route;
import dev.paceproof.server.http.Access;
import dev.paceproof.server.http.Call;
import dev.paceproof.server.http.LocalRuns;
import dev.paceproof.server.pages.Html;
import dev.paceproof.server.pages.Pages;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Serves the API and the pages. */
public final class Dashboard implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dashboard.class);

    private static final String POLICY =
            "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

    /** Port 0 takes a free one. The rate is for each address. */
    public record Options(String host, int port, int requestsPerS) {}

    private final Installation installation;
    private final Access access;
    private final Hooks hooks;
    private final Metrics metrics;

    private final Javalin server;
    private final URI url;

    /** Listens at once. The supplier says whether the workers are alive. */
    public Dashboard(
            Installation installation,
            Options options,
            LocalRuns runs,
            @Nullable Fleet fleet,
            Hooks hooks,
            BooleanSupplier working)
            throws IOException {
        this.hooks = hooks;
        this.installation = installation;

        InetAddress address = InetAddress.getByName(options.host());
        access = new Access(
                installation.token(),
                options.requestsPerS(),
                address.isLoopbackAddress(),
                installation.storage().database()::now);
        metrics = new Metrics(installation.storage().database());
        server = Javalin.create(config -> configure(
                config, runs, new FleetApi(fleet, installation.storage().home()), working));
        try {
            server.start(options.host(), options.port());
        } catch (JavalinException e) {
            throw new IOException("the port is taken, or the address is not this machine's", e);
        }
        String host = address.isAnyLocalAddress() ? "127.0.0.1" : options.host();
        url = URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port());
    }

    public URI url() {
        return url;
    }

    private void configure(JavalinConfig config, LocalRuns runs, FleetApi fleet, BooleanSupplier working) {
        // A slow sender then holds no thread that another request needs.
        config.concurrency.useVirtualThreads = true;
        config.startup.showJavalinBanner = false;
        config.startup.startupWatcherEnabled = false;
        config.requestLogger.http((context, ms) -> metrics.count(context.statusCode(), ms));
        config.routes.before(context -> {
            context.header("Content-Security-Policy", POLICY)
                    .header("X-Content-Type-Options", "nosniff")
                    .header("Cache-Control", "no-store");
            access.limitRate(context);
        });
        config.routes.after(Dashboard::closeIfBodyIsUnread);
        List<Route> routes = Stream.concat(
                        new Api(installation.storage(), installation.key(), hooks, runs).routes().stream(),
                        fleet.routes().stream())
                .toList();
        routes.forEach(
                route -> config.routes.addHttpHandler(route.method(), route.path(), context -> answer(route, context)));
        new Pages(installation.storage(), installation.key(), runs, fleet)
                .byPath()
                .forEach((path, page) ->
                        config.routes.get(path, context -> html(context, page.apply(new Call(context, access)))));
        JsonNode document = OpenApi.of(routes);
        config.routes.get("/openapi.json", context -> json(context, document));
        config.routes.get("/health", context -> {
            boolean ok = working.getAsBoolean()
                    && installation
                                    .storage()
                                    .database()
                                    .read(tables -> tables.rounds().count(RoundState.RUNNING))
                            >= 0;
            json(
                    context.status(ok ? 200 : 503),
                    new Health(ok, RunHeader.ownVersion(), installation.key().publicKey()));
        });
        config.routes.get(
                "/metrics",
                context -> context.contentType("text/plain; version=0.0.4; charset=utf-8")
                        .result(metrics.scrape()));
        String style = HtmlRenderer.styleSheet() + resource("dashboard.css");
        String script = resource("live.js");
        config.routes.get(
                "/style.css",
                context -> context.contentType("text/css; charset=utf-8").result(style));
        config.routes.get(
                "/live.js",
                context -> context.contentType("text/javascript; charset=utf-8").result(script));
        config.routes.exception(
                HttpResponseException.class, (_, context) -> refuse(Refusal.notFound("page or route"), context));
        config.routes.exception(Exception.class, this::refuse);
    }

    /** Jetty drops such a connection anyway. A client that is not told sends its next request on it, and loses that. */
    private static void closeIfBodyIsUnread(Context context) throws IOException {
        boolean hasBody = context.req().getContentLengthLong() > 0 || context.header("Transfer-Encoding") != null;
        if (hasBody && !context.req().getInputStream().isFinished()) {
            context.header("Connection", "close");
        }
    }

    private void answer(Route route, Context context) throws IOException, InterruptedException {
        if (route.caller() == Route.Caller.OPERATOR) {
            access.requireOperator(context);
        }
        Object answer = route.action().answer(new Call(context, access));
        if (answer instanceof Route.Download file) {
            context.contentType(file.type())
                    .header("Content-Disposition", "attachment; filename=\"" + file.name() + "\"")
                    .result(file.content());
        } else {
            json(context, answer);
        }
    }

    /** A fault's own message may name the host's files, so it goes to the operator alone. */
    private void refuse(Exception problem, Context context) {
        Problem told;
        if (problem instanceof Refusal refusal) {
            context.status(refusal.code().httpStatus());
            told = new Problem(refusal.code(), String.valueOf(refusal.getMessage()));
        } else if (problem instanceof Unavailable away) {
            LOG.warn("A request for {} found a service away: {}", Format.quoted(context.path()), away.getMessage());
            context.status(Refusal.Code.UNAVAILABLE.httpStatus());
            told = new Problem(Refusal.Code.UNAVAILABLE, away.sentence());
        } else {
            LOG.error("A request for {} failed.", Format.quoted(context.path()), problem);
            context.status(500);
            told = new Problem(null, "The server failed. Its operator can see why in the server's log.");
        }
        if (context.path().startsWith("/api/")) {
            json(context, told);
        } else {
            html(context, Html.problem(told.message()));
        }
    }

    private static void json(Context context, Object value) {
        context.contentType("application/json").result(Json.MAPPER.writeValueAsBytes(value));
    }

    private static void html(Context context, String page) {
        context.contentType("text/html; charset=utf-8").result(page.getBytes(UTF_8));
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(Dashboard.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.stop();
    }
}
