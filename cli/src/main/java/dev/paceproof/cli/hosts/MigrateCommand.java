package dev.paceproof.cli.hosts;

import dev.paceproof.campaign.store.Postgres;
import dev.paceproof.campaign.store.Unavailable;
import dev.paceproof.campaign.work.Installation;
import dev.paceproof.campaign.work.Migration;
import dev.paceproof.cli.backends.Setting;
import dev.paceproof.cli.backends.StoreFlags;
import dev.paceproof.cli.client.Results;
import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.fleet.s3.Bucket;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        description = "Moves this state folder's campaigns to PostgreSQL, S3 and a registry. Stop the server first.",
        footer = {
            "%nEach flag has a variable: --database is PACEPROOF_DATABASE.",
            "%nExample:",
            "  paceproof migrate --database postgresql://paceproof@db.internal/paceproof \\",
            "    --s3 s3://paceproof --registry registry.internal/engines"
        })
public final class MigrateCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private StoreFlags stores;

    @Option(names = "--json", description = "Print what was moved as JSON.")
    private boolean json;

    public MigrateCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        Postgres database = stores.database(context).orElseThrow(() -> Setting.missing("A move", "--database"));
        String registry = stores.registry(context).orElseThrow(() -> Setting.missing("A move", "--registry"));
        try (Bucket bucket = stores.bucket(context).orElseThrow(() -> Setting.missing("A move", "--s3"))) {
            Migration moved = Migration.run(
                    context.home(), database, bucket.blobs(), registry, context.clock(), context.environment());
            new Results(context, json, "migrate")
                    .say(
                            moved,
                            "Moved " + Format.counted(moved.rows().getOrDefault("campaigns", 0L), "campaign") + ", "
                                    + Format.counted(moved.rows().getOrDefault("submissions", 0L), "submission") + ", "
                                    + Format.counted(moved.blobs(), "blob") + " and "
                                    + Format.counted(moved.images(), "image")
                                    + ". Start `paceproof serve` with the same flags. The signing key and the token stay in "
                                    + Installation.folder(context.home()) + ".");
            return 0;
        } catch (IOException | Unavailable e) {
            throw new InputException(
                    "The move stopped: " + e.getMessage()
                            + ". The installation is as it was, so fix that and run this again.",
                    e);
        }
    }
}
