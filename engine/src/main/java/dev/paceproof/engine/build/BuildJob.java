package dev.paceproof.engine.build;

import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Source;
import org.jspecify.annotations.Nullable;

/**
 * All that a build needs. It names no database and no campaign.
 *
 * @param patch null for the commit as it is
 * @param writesCache true for a baseline alone
 * @param repository in a registry; null keeps the image in the state folder's layout
 * @param toolchain the one that it must be built with, as {@link Builder.Built} gives it; null for any
 */
public record BuildJob(
        Source source,
        byte @Nullable [] patch,
        Build build,
        boolean writesCache,
        String tag,
        @Nullable String repository,
        @Nullable String toolchain) {}
