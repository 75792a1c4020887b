package dev.paceproof.trial.jobs;

import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.build.OwnBuilder;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.input.TextFiles;
import dev.paceproof.evidence.spec.CampaignRules;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.evidence.trial.Revision;
import dev.paceproof.trial.loop.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds the sides that come from source: into images, or on the host where they are the user's own. */
record SideBuilds(Home home, Progress progress, boolean unsandboxedAllowed) {
    private static final int LOG_LINES = 20;

    /** Finds each commit and tries each patch, and builds nothing. */
    void check(TrialSpec spec) throws InterruptedException {
        for (Side side : unbuilt(spec)) {
            if (!side.origin().orElseThrow().trusted()) {
                Jail.require(home, unsandboxedAllowed);
            }
            BuildJob job = job(side, false);
            try {
                Commit.of(job.source(), home).patched(job.patch()).close();
            } catch (Rejection e) {
                throw new InputException(
                        side.name() + ": " + side.origin().orElseThrow().patch() + ": " + e.sentence(), e);
            } catch (IOException e) {
                throw new InputException(side.name() + ": its source cannot be read: " + e.getMessage(), e);
            }
        }
    }

    /** The first side is the baseline, and the only one that may fill the caches. */
    TrialSpec build(TrialSpec spec) throws InterruptedException {
        if (unbuilt(spec).isEmpty()) {
            return spec;
        }
        Jail jail = unbuilt(spec).stream()
                        .allMatch(side -> side.origin().orElseThrow().trusted())
                ? Jail.none(home)
                : Jail.require(home, unsandboxedAllowed);
        List<Side> sides = new ArrayList<>();
        for (Side side : spec.sides()) {
            if (!(side.source() instanceof SideSource.Unbuilt from)) {
                sides.add(side);
                continue;
            }
            if (from.origin().trusted()) {
                sides.add(build(side, log -> {
                    OwnBuilder.Built built = new OwnBuilder(home).build(job(side, true), log);
                    return new Made<>(OwnBuilder.onHost(side, built.folder()), built.durationMs());
                }));
                continue;
            }
            boolean fillsCache = sides.isEmpty() && from.origin().patch() == null;
            String image = build(side, log -> {
                Builder.Built built = new Builder(home, jail).build(job(side, fillsCache), log);
                return new Made<>(built.image(), built.durationMs());
            });
            Origin.Confinement first = sides.stream()
                    .limit(1)
                    .flatMap(each -> each.source() instanceof SideSource.Built built
                            ? Stream.of(built.confinement())
                            : Stream.empty())
                    .filter(Origin.Confinement::ownsCache)
                    .findFirst()
                    .orElse(null);
            sides.add(side.built(
                    image,
                    new Origin.Confinement(
                            first != null ? first.cacheKey() : Sha256.of(image + side.commandLine()),
                            first == null,
                            jail.sandboxed())));
        }
        return spec.withSides(sides);
    }

    private record Made<T>(T product, long durationMs) {}

    private interface Maker<T> {
        Made<T> make(Path log) throws Rejection, IOException, InterruptedException;
    }

    /** Of the sides that come from source. */
    SortedMap<String, Revision> commits(List<Side> sides) throws InterruptedException {
        SortedMap<String, Revision> commits = new TreeMap<>();
        for (Side side : sides) {
            try {
                if (side.source() instanceof SideSource.Unbuilt(Origin origin)) {
                    commits.put(side.name(), Commit.of(origin.source(), home).revision());
                }
            } catch (IOException e) {
                throw new InputException(side.name() + ": its source cannot be read: " + e.getMessage(), e);
            }
        }
        return commits;
    }

    private <T> T build(Side side, Maker<T> maker) throws InterruptedException {
        Path log = home.builds().resolve("%.12s.log".formatted(Sha256.of(String.valueOf(side.origin()))));
        String name = side.name().matches("[0-9a-f]{40}") ? side.name().substring(0, 10) : side.name();
        progress.doing("building " + name);
        try {
            Made<T> built = maker.make(log);
            progress.note(name
                    + (built.durationMs() == 0
                            ? " was built before."
                            : " was built in " + Format.duration(built.durationMs()) + "."));
            return built.product();
        } catch (Rejection e) {
            List<String> lines = SystemText.ofFile(log.toString()).lines().toList();
            throw new InputException(
                    side.name() + " cannot be built. " + e.sentence() + " The end of " + log + ":\n"
                            + String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size())),
                    e);
        } catch (IOException e) {
            throw new InputException(side.name() + " cannot be built: " + e.getMessage(), e);
        }
    }

    private static BuildJob job(Side side, boolean trusted) {
        Origin origin = side.origin().orElseThrow();
        byte[] patch = origin.patch() == null
                ? null
                : TextFiles.bytes(Path.of(origin.patch()), CampaignRules.MOST_PATCH_BYTES);
        return new BuildJob(
                origin.source(),
                patch,
                origin.build(),
                trusted,
                patch == null ? Sha256.of(origin.source().toString()) : Sha256.of(patch),
                null,
                null);
    }

    private static List<Side> unbuilt(TrialSpec spec) {
        return spec.sides().stream()
                .filter(side -> side.source() instanceof SideSource.Unbuilt)
                .toList();
    }
}
