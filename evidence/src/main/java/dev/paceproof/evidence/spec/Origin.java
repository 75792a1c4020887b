package dev.paceproof.evidence.spec;

import org.jspecify.annotations.Nullable;

/**
 * What makes a side one that is built from source, and run confined.
 *
 * @param patch an absolute file, applied on the commit
 * @param trusted whether it is the user's own code, which is built and run on the host, with no sandbox
 *
 */
public record Origin(
        Source source,
        @Nullable String patch,
        Build build,
        @Nullable String gpus,
        long shmBytes,
        boolean trusted) {
    public Origin(Source source, @Nullable String patch, Build build, @Nullable String gpus, long shmBytes) {
        this(source, patch, build, gpus, shmBytes, false);
    }

    /** One that needs a base image, or comes from elsewhere, is never trusted. */
    Origin trusted(boolean own) {
        return new Origin(
                source,
                patch,
                build,
                gpus,
                shmBytes,
                own && build.baseImage() == null && source.repo().startsWith("/"));
    }

    /**
     * How it runs.
     *
     * @param cacheKey names the baseline's compile cache, of which every other side gets a copy
     * @param sandboxed false only where the operator has allowed that by name
     */
    public record Confinement(String cacheKey, boolean ownsCache, boolean sandboxed) {}

    public Origin withPatch(@Nullable String file) {
        return new Origin(source, file, build, gpus, shmBytes, trusted);
    }

    public Origin from(Source other) {
        return new Origin(other, patch, build, gpus, shmBytes, trusted);
    }
}
