package dev.paceproof.evidence.spec;

import org.jspecify.annotations.Nullable;

/**
 * What makes a side one that is built from source, and run confined.
 *
 * @param patch an absolute file, applied on the commit
 *
 */
public record Origin(
        Source source,
        @Nullable String patch,
        Build build,
        @Nullable String gpus,
        long shmBytes) {
    /**
     * How it runs.
     *
     * @param cacheKey names the baseline's compile cache, of which every other side gets a copy
     * @param sandboxed false only where the operator has allowed that by name
     */
    public record Confinement(String cacheKey, boolean ownsCache, boolean sandboxed) {}

    public Origin withPatch(@Nullable String file) {
        return new Origin(source, file, build, gpus, shmBytes);
    }

    public Origin from(Source other) {
        return new Origin(other, patch, build, gpus, shmBytes);
    }
}
