package dev.paceproof.cli.backends;

import dev.paceproof.campaign.store.Postgres;
import dev.paceproof.cli.options.Context;
import dev.paceproof.fleet.s3.Bucket;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a server keeps what it has, if not in its state folder. */
public final class StoreFlags {
    @Option(
            names = "--database",
            paramLabel = "URL",
            description = "postgresql://USER@HOST:PORT/NAME, with its password in PGPASSWORD.")
    private @Nullable String database;

    @Mixin
    private BucketFlags bucket;

    @Option(
            names = "--registry",
            paramLabel = "HOST/REPOSITORY",
            description = "Where images go. Its login is that of `docker login`.")
    private @Nullable String registry;

    public Optional<Postgres> database(Context context) {
        return Setting.of(context, "--database", database)
                .map(url -> new Postgres(url, context.environment().get("PGPASSWORD")));
    }

    public Optional<Bucket> bucket(Context context) {
        return bucket.open(context);
    }

    public Optional<String> registry(Context context) {
        return Setting.of(context, "--registry", registry).map(value -> {
            if (!value.text().strip().matches("[A-Za-z0-9][A-Za-z0-9.-]*(:\\d{1,5})?/[a-z0-9][a-z0-9._/-]*")) {
                throw value.error("must be HOST/REPOSITORY, with no tag, such as registry.example/engines.");
            }
            return value.text().strip();
        });
    }
}
