package dev.paceproof.evidence.spec;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A side as files hold it, where the keys that are set tell its source. The keys' order is part of a campaign's hash. */
record SideJson(
        String name,
        List<String> command,
        @Nullable String url,
        SortedMap<String, String> env,
        List<String> unsetEnv,
        String directory,
        List<String> weights,
        List<String> sources,
        @Nullable String model,
        long startTimeoutMs,
        @Nullable Image image,
        @Nullable String artifact,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable OriginJson origin,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Hosting hosting,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Expectations expect) {

    record OriginJson(
            Source source,
            @Nullable String patch,
            Build build,
            @Nullable String gpus,
            long shmBytes,
            Origin.@Nullable Confinement confinement,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean trusted) {}

    static SideJson of(Side side) {
        Origin.Confinement confinement = side.source() instanceof SideSource.Built built ? built.confinement() : null;
        return new SideJson(
                side.name(),
                side.command(),
                side.url().orElse(null),
                side.env(),
                side.unsetEnv(),
                side.directory(),
                side.weights(),
                side.sources(),
                side.model(),
                side.startTimeoutMs(),
                side.image().orElse(null),
                side.artifact(),
                side.origin()
                        .map(origin -> new OriginJson(
                                origin.source(),
                                origin.patch(),
                                origin.build(),
                                origin.gpus(),
                                origin.shmBytes(),
                                confinement,
                                origin.trusted()))
                        .orElse(null),
                side.hosting().equals(Hosting.PLAIN) ? null : side.hosting(),
                side.expect().equals(Expectations.NONE) ? null : side.expect());
    }

    Side side() {
        return new Side(
                name,
                source(),
                command,
                env,
                unsetEnv,
                directory,
                weights,
                sources,
                model,
                startTimeoutMs,
                artifact,
                requireNonNullElse(hosting, Hosting.PLAIN),
                requireNonNullElse(expect, Expectations.NONE));
    }

    private SideSource source() {
        if (url != null) {
            return new SideSource.Url(url);
        }
        if (origin == null) {
            return image == null ? new SideSource.Command() : new SideSource.Container(image);
        }
        Origin from = new Origin(
                origin.source(), origin.patch(), origin.build(), origin.gpus(), origin.shmBytes(), origin.trusted());
        return image == null
                ? new SideSource.Unbuilt(from)
                : new SideSource.Built(from, image, requireNonNull(origin.confinement()));
    }
}
