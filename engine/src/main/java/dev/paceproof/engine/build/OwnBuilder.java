package dev.paceproof.engine.build;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.launch.Commands;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.engine.source.Tree;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.spec.read.Globs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Builds the user's own code on the host, with no sandbox. Every commit of one repository and recipe is built in the same folder,
 * so the build tool compiles only what differs from the last one. The outputs are copied out, and the folder is then renamed:
 * an engine that kept a path into it fails to start, and never runs on another commit's libraries.
 */
public record OwnBuilder(Home home) {
    private static final int OUTPUTS_KEPT = 8;

    /** A run that is under way, or is resumed the next morning, still has the outputs that it uses. */
    private static final Duration ALWAYS_KEPT = Duration.ofDays(1);

    /** The duration is zero when the same files had been built before. */
    public record Built(Path folder, long durationMs) {}

    public Built build(BuildJob job, Path log) throws Rejection, IOException, InterruptedException {
        Path place = home.builds()
                .resolve("own/%.16s".formatted(Sha256.of(job.source().repo() + Json.pretty(job.build()))));
        try (MachineLock _ = MachineLock.acquire(place.resolve("lock"), _ -> {});
                Tree tree = Commit.of(job.source(), home).patched(job.patch())) {
            Path outputs = Files.createDirectories(place.resolve("outputs")).resolve("%.16s".formatted(tree.id()));
            long startNs = System.nanoTime();
            boolean known = Files.isDirectory(outputs);
            if (!known) {
                prune(place.resolve("outputs"));
                make(tree, job.build(), place, outputs, log);
            }
            Files.setLastModifiedTime(outputs, FileTime.from(Instant.now()));
            return new Built(outputs, known ? 0 : Math.max(1, (System.nanoTime() - startNs) / 1_000_000));
        }
    }

    private void make(Tree tree, Build build, Path place, Path outputs, Path log)
            throws Rejection, IOException, InterruptedException {
        Path work = place.resolve("tree");
        Path resting = place.resolve("tree.resting");
        if (Files.exists(resting)) {
            Files.move(resting, work);
        }
        try {
            tree.update(work, place.resolve("index"));
            StateFiles.replace(log, "");
            if (!build.command().isEmpty()) {
                ProcessBuilder command = new ProcessBuilder(build.command())
                        .directory(work.toFile())
                        .redirectErrorStream(true);
                build.env()
                        .forEach((name, value) -> command.environment()
                                .put(
                                        name,
                                        value.replace("$PATH", System.getenv().getOrDefault("PATH", ""))));
                Secrets secrets = Secrets.ofProcess(build.command(), command.environment());
                Commands.Outcome ran = Commands.run(
                        home,
                        command,
                        Duration.ofMillis(build.limits().timeMs()),
                        build.limits().logBytes());
                StateFiles.replace(log, secrets.scrub(ran.out()));
                if (!ran.succeeded()) {
                    throw new Rejection(
                            Reason.BUILD_FAILED,
                            ran.exitStatus() == null
                                    ? "The build passed the limit of "
                                            + Format.duration(build.limits().timeMs()) + "."
                                    : "The build exited with status " + ran.exitStatus() + ".");
                }
            }
            copyOutputs(work, build, place.resolve("draft"));
            Files.move(place.resolve("draft"), outputs, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            if (Files.exists(work)) {
                Files.move(work, resting);
            }
        }
    }

    private static void copyOutputs(Path work, Build build, Path draft) throws Rejection, IOException {
        StateFiles.deleteTree(draft);
        try (Stream<Path> paths = Files.walk(work)) {
            for (Path file : paths.filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .toList()) {
                Path name = work.relativize(file);
                if (build.outputs().stream().anyMatch(glob -> Globs.matches(glob, name.toString()))) {
                    Files.createDirectories(requireNonNull(draft.resolve(name).getParent()));
                    Files.copy(
                            file, draft.resolve(name), LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
        if (!Files.exists(draft)) {
            throw new Rejection(Reason.BUILD_FAILED, "The build made no file that build.outputs names.");
        }
    }

    private static void prune(Path folder) throws IOException {
        for (File old : Stream.of(requireNonNull(folder.toFile().listFiles()))
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .skip(OUTPUTS_KEPT)
                .toList()) {
            if (System.currentTimeMillis() - old.lastModified() > ALWAYS_KEPT.toMillis()) {
                StateFiles.deleteTree(old.toPath());
            }
        }
    }

    /** The side as a plain command in its outputs, with the sandbox's places turned back into the host's. */
    public static Side onHost(Side side, Path outputs) throws IOException {
        Map<String, String> places = new HashMap<>(Map.of(Build.TREE, ".", Build.CACHE, "{cache_dir}"));
        side.weights().forEach(path -> places.put(Build.weightPlace(path), path));
        UnaryOperator<String> moved = Jail.replacing(places);
        SortedMap<String, String> env = new TreeMap<>(side.env());
        env.replaceAll((_, value) -> moved.apply(value));
        try (Stream<Path> paths = Files.walk(outputs)) {
            String libraries = paths.filter(
                            path -> path.getFileName().toString().matches("lib.*\\.so[.\\d]*"))
                    .map(path -> "./" + outputs.relativize(requireNonNull(path.getParent())))
                    .distinct()
                    .sorted()
                    .collect(joining(":"));
            String inherited =
                    env.getOrDefault("LD_LIBRARY_PATH", System.getenv().getOrDefault("LD_LIBRARY_PATH", ""));
            if (!libraries.isEmpty()) {
                env.put("LD_LIBRARY_PATH", libraries + (inherited.isEmpty() ? "" : ":" + inherited));
            }
        }
        return new Side(
                side.name(),
                new SideSource.Command(),
                side.command().stream().map(moved).toList(),
                env,
                side.unsetEnv(),
                outputs.toString(),
                side.weights(),
                Stream.concat(side.sources().stream(), Stream.of(outputs.toString()))
                        .toList(),
                side.model(),
                side.startTimeoutMs(),
                side.artifact(),
                side.hosting().on(side.gpus().orElse(null)),
                side.expect());
    }
}
