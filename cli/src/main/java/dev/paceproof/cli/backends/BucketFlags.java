package dev.paceproof.cli.backends;

import dev.paceproof.cli.options.Context;
import dev.paceproof.fleet.s3.Bucket;
import dev.paceproof.spec.read.ServerUrls;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** An S3-compatible store. */
public final class BucketFlags {
    @Option(
            names = "--s3",
            paramLabel = "s3://BUCKET[/PREFIX]",
            description = "Where blobs go. Its keys are AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
    private @Nullable String bucket;

    @Option(
            names = "--s3-endpoint",
            paramLabel = "URL",
            description = "The store's address. Default: Amazon's, in AWS_REGION.")
    private @Nullable String endpoint;

    public Optional<Bucket> open(Context context) {
        return Setting.of(context, "--s3", bucket)
                .map(url -> new Bucket(
                        url,
                        Setting.of(context, "--s3-endpoint", endpoint)
                                .map(ServerUrls::parse)
                                .orElse(null),
                        context.environment()));
    }
}
