package dev.paceproof.cli.contest;

import dev.paceproof.campaign.store.Postgres;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.cli.backends.Setting;
import dev.paceproof.cli.backends.StoreFlags;
import dev.paceproof.cli.backends.TemporalFlags;
import dev.paceproof.cli.client.ServerAddress;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.SandboxFlag;
import dev.paceproof.fleet.dispatch.TemporalFleet;
import dev.paceproof.fleet.s3.Bucket;
import dev.paceproof.fleet.temporal.TemporalAddress;
import dev.paceproof.server.Dashboard;
import dev.paceproof.spec.input.Value;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Runs campaigns, with their API and dashboard. It needs no set-up.",
        footer = {
            "%nThe flags of a fleet, from --database on, have variables: --s3-endpoint is PACEPROOF_S3_ENDPOINT.",
            "%nExamples:",
            "  paceproof serve --port 8321",
            "  paceproof serve --database postgresql://paceproof@db.internal/paceproof --s3 s3://paceproof \\",
            "    --registry registry.internal/engines --temporal temporal.internal:7233"
        })
public final class ServeCommand implements Callable<Integer> {
    private final Context context;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Where to listen. Default: 127.0.0.1.")
    private String host = "127.0.0.1";

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "0 takes a free one. Default: " + ServerAddress.DEFAULT_PORT + ".")
    private String port = Integer.toString(ServerAddress.DEFAULT_PORT);

    @Option(
            names = "--rate-limit",
            paramLabel = "N",
            description = "Requests a second from one address; a write counts as ten. Default: "
                    + RunningServer.DEFAULT_RATE + ".")
    private String rate = Integer.toString(RunningServer.DEFAULT_RATE);

    @Mixin
    private SandboxFlag sandbox;

    @Mixin
    private StoreFlags stores;

    @Mixin
    private TemporalFlags temporal;

    @Option(
            names = "--lost-after",
            paramLabel = "TIME",
            description = "How long a worker may be silent before its work goes to another. Default: 1m.")
    private @Nullable String lostAfter;

    @Mixin
    private HookFlags hooks;

    public ServeCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {

        Dashboard.Options options = new Dashboard.Options(
                host,
                Value.ofFlag("--port", port).integer(0, 65_535),
                Value.ofFlag("--rate-limit", rate).integer(1, 1_000_000));
        Postgres database = stores.database(context).orElse(null);
        String registry = stores.registry(context).orElse(null);
        try (Bucket bucket = stores.bucket(context).orElse(null);
                TemporalFleet fleet = fleet(bucket, registry);
                RunningServer serving = new RunningServer(
                        context,
                        options,
                        new ServerBackends(
                                new Installation.Stores(database, bucket == null ? null : bucket.blobs()),
                                registry,
                                fleet,
                                sandbox.unsandboxedAllowed,
                                hooks.hooks(context),
                                hooks.capacity(context, fleet != null).orElse(null)))) {
            context.out()
                    .println("Paceproof is at " + serving.url() + ". The operator's token is in "
                            + Installation.tokenFile(context.home()) + ".");
            serving.awaitStop();
            return 0;
        }
    }

    private @Nullable TemporalFleet fleet(@Nullable Bucket bucket, @Nullable String registry) {
        TemporalAddress address = temporal.address(context).orElse(null);
        if (address == null) {
            return null;
        }
        if (bucket == null || registry == null) {
            throw Setting.missing(
                    "To reach its workers, a server with --temporal", bucket == null ? "--s3" : "--registry");
        }
        long lostAfterMs = Setting.of(context, "--lost-after", lostAfter)
                .map(value -> {
                    if (value.spanMs() < 3000) {
                        throw value.error("must be at least 3s.");
                    }
                    return value.spanMs();
                })
                .orElse(60_000L);
        return new TemporalFleet(
                address, bucket.exchange(), Duration.ofMillis(lostAfterMs), context.home(), context.clock());
    }
}
