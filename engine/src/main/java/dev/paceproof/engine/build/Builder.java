package dev.paceproof.engine.build;

import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.engine.image.GpuAccess;
import dev.paceproof.engine.image.ImageStore;
import dev.paceproof.engine.image.ImageWriter;
import dev.paceproof.engine.launch.Commands;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.sandbox.Jail;
import dev.paceproof.engine.sandbox.LimitWatch;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.engine.source.Tree;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds a commit, or a patch on it, in the sandbox. A {@link Rejection} is the source's fault, and any other failure
 * the host's.
 */
public final class Builder {
    private static final List<String> COMPILERS =
            List.of("cc", "c++", "gcc", "g++", "clang", "ld", "as", "rustc", "go", "nvcc");
    private static final long NEARLY_FULL_BYTES = 64 << 20;

    /**
     * An image that is stored.
     *
     * @param image by digest
     * @param durationMs zero when the same content had been built before
     * @param toolchain stands for what it depends on besides its tree: the base image, or the host's compilers
     */
    public record Built(String image, long durationMs, String toolchain) {}

    private final Home home;
    private final Jail jail;
    private final ImageStore images;
    private final ImageWriter writer;

    public Builder(Home home, Jail jail) {
        this.home = home;
        this.jail = jail;
        images = new ImageStore(home, System.getenv());
        writer = new ImageWriter(home.layout(), System.getenv());
        Scratch.sweep(home);
    }

    private String toolchain(Build build) throws IOException {
        if (build.baseImage() != null) {
            return Image.digestOf(build.baseImage());
        }
        StringBuilder compilers = new StringBuilder();
        for (String name : COMPILERS) {
            for (Path program :
                    Programs.find(name, Map.of(), Path.of("/")).stream().toList()) {
                compilers.append(name).append(new Fingerprints(home).hash(program.toRealPath()));
            }
        }
        return "host:" + Sha256.of(compilers.toString());
    }

    /** The log is written whatever comes of it. */
    public Built build(BuildJob job, Path log) throws Rejection, IOException, InterruptedException {
        String toolchain = toolchain(job.build());
        if (job.toolchain() != null && !job.toolchain().equals(toolchain)) {
            throw new IOException("this host's compilers are not those that built the baseline");
        }
        try (Tree tree = Commit.of(job.source(), home).patched(job.patch())) {
            String recipe = Sha256.of(Json.pretty(job.build()) + toolchain + jail.sandboxed());
            Path known = home.builds().resolve(Sha256.of(recipe + tree.id()));
            String digest = SystemText.ofFile(known.toString());
            long durationMs = 0;
            if (digest.isEmpty() || !writer.has(digest)) {
                long startNs = System.nanoTime();
                digest = make(
                        tree,
                        job,
                        Files.createDirectories(home.builds().resolve("cache-%.16s".formatted(recipe))),
                        log);
                durationMs = Math.max(1, (System.nanoTime() - startNs) / 1_000_000);
                StateFiles.replace(known, digest);
            } else {
                StateFiles.replace(log, "The same files were built before, as " + digest + ".\n");
            }
            return new Built(writer.publish(digest, job.tag(), job.repository()), durationMs, toolchain);
        }
    }

    private String make(Tree tree, BuildJob job, Path cache, Path log)
            throws Rejection, IOException, InterruptedException {
        Build build = job.build();
        try (Scratch scratch = Scratch.create(home)) {
            checkOut(tree, scratch.folder("tree"));
            StateFiles.replace(log, "");
            if (!build.command().isEmpty()) {
                Commands.Outcome ran = run(
                        build,
                        scratch,
                        List.of(
                                scratch.mount("tree", Build.TREE, true),
                                new Image.Mount(cache.toString(), Build.CACHE, job.writesCache())),
                        Build.TREE,
                        cacheVariables(job.writesCache()),
                        build.command(),
                        log,
                        Reason.BUILD_LIMIT);
                if (!ran.succeeded()) {
                    requireSpace(scratch);
                    throw new Rejection(Reason.BUILD_FAILED, "The build exited with status " + ran.exitStatus() + ".");
                }
            }
            return pack(scratch, build);
        }
    }

    private String pack(Scratch scratch, Build build) throws Rejection, IOException {
        Path tree = scratch.folder("tree");
        // A sparse file takes no disk, and all of its length in an image.
        try (Stream<Path> files = Files.walk(tree)) {
            if (files.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                            .mapToDouble(file -> file.toFile().length())
                            .sum()
                    > build.limits().diskBytes()) {
                throw new Rejection(
                        Reason.BUILD_LIMIT,
                        "It passed the limit of " + Format.bytes(build.limits().diskBytes()) + " of disk.");
            }
        } catch (UncheckedIOException e) {
            throw new Rejection(Reason.BUILD_FAILED, "The build left files that cannot be read.");
        }
        return writer.write(tree, build, scratch.folder("image"))
                .orElseThrow(
                        () -> new Rejection(Reason.BUILD_FAILED, "The build made no file that build.outputs names."));
    }

    private static Map<String, String> cacheVariables(boolean writable) {
        Map<String, String> env = new HashMap<>(Map.of(
                "PATH",
                "/usr/lib/ccache:/usr/lib64/ccache:$PATH",
                "CCACHE_DIR",
                Build.CACHE + "/ccache",
                "CCACHE_TEMPDIR",
                "/tmp",
                "CCACHE_SLOPPINESS",
                "include_file_ctime,include_file_mtime",
                "SOURCE_DATE_EPOCH",
                Long.toString(ImageWriter.FILE_TIME.getEpochSecond())));
        if (!writable) {
            env.putAll(Map.of("CCACHE_READONLY", "1", "CCACHE_NOSTATS", "1"));
        }
        return env;
    }

    /**
     * Holds a patched tree to the commit's public API. A command that names {@code {before}} or {@code {after}} runs
     * once, and must succeed. Any other runs in each tree, and must print the same in both.
     */
    public void checkSurface(Commit commit, Tree patched, Build build, List<String> command, Path log)
            throws Rejection, IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(home);
                Tree original = commit.tree()) {
            checkOut(original, scratch.folder("before"));
            checkOut(patched, scratch.folder("after"));
            List<String> expanded = command.stream()
                    .map(word -> word.replace("{before}", "/before").replace("{after}", "/after"))
                    .toList();
            if (!expanded.equals(command)) {
                if (!run(
                                build,
                                scratch,
                                List.of(
                                        scratch.mount("before", "/before", false),
                                        scratch.mount("after", "/after", false)),
                                "/before",
                                Map.of(),
                                expanded,
                                log,
                                Reason.SURFACE_CHANGED)
                        .succeeded()) {
                    throw new Rejection(
                            Reason.SURFACE_CHANGED, "The surface check failed: the patch changes the public API.");
                }
                return;
            }
            Commands.Outcome before = run(
                    build,
                    scratch,
                    List.of(scratch.mount("before", Build.TREE, false)),
                    Build.TREE,
                    Map.of(),
                    command,
                    log,
                    Reason.SURFACE_CHANGED);
            if (!before.succeeded() || before.cut()) {
                throw new InputException(
                        "surface: the command fails on the unpatched commit, or prints more than build.limits.log: "
                                + Format.shortened(before.out().strip(), 500));
            }
            Commands.Outcome after = run(
                    build,
                    scratch,
                    List.of(scratch.mount("after", Build.TREE, false)),
                    Build.TREE,
                    Map.of(),
                    command,
                    log,
                    Reason.SURFACE_CHANGED);
            if (!after.equals(before)) {
                StateFiles.replace(log, onlyIn(before, after, "- ") + onlyIn(after, before, "+ "));
                throw new Rejection(
                        Reason.SURFACE_CHANGED, "The surface check failed: the public API differs after the patch.");
            }
        }
    }

    private static String onlyIn(Commands.Outcome one, Commands.Outcome other, String mark) {
        Set<String> others = other.out().lines().collect(Collectors.toSet());
        return one.out()
                .lines()
                .filter(line -> !others.contains(line))
                .map(line -> mark + line + "\n")
                .collect(joining());
    }

    private Commands.Outcome run(
            Build build,
            Scratch scratch,
            List<Image.Mount> mounts,
            String directory,
            Map<String, String> usual,
            List<String> command,
            Path log,
            Reason pastLimit)
            throws Rejection, IOException, InterruptedException {
        Jail.Cell cell = new Jail.Cell(
                images.base(build, _ -> {}),
                build,
                Stream.concat(mounts.stream(), Stream.of(scratch.mount("tmp", "/tmp", true)))
                        .toList(),
                directory,
                GpuAccess.NONE,
                64 << 20);
        Map<String, String> env = new HashMap<>(usual);
        build.env()
                .forEach((name, value) -> env.put(
                        name, name.equals("PATH") ? value.replace("$PATH", usual.getOrDefault(name, "$PATH")) : value));
        // Confined code can imitate any message of the sandbox's, so the sandbox is first tried without it.
        Commands.Outcome probe = Commands.run(
                home, jail.describe(cell, env, List.of("/bin/sh", "-c", ":"), List.of()), Duration.ofMinutes(1), 4096);
        if (!probe.succeeded()) {
            throw new IOException("the sandbox does not start: " + probe.err().strip());
        }
        Build.Limits limits = build.limits();
        LimitWatch watch = new LimitWatch(limits.memoryBytes(), limits, List.of(scratch.root()));
        List<String> breaches = new ArrayList<>();
        Commands.Outcome ran = Commands.run(
                home,
                jail.describe(cell, env, command, List.of()).redirectErrorStream(true),
                Duration.ofMillis(limits.timeMs()),
                limits.logBytes(),
                members -> watch.breach(members).map(breaches::add).isPresent());
        StateFiles.replace(log, (ran.cut() ? "[paceproof: only the end of this log is kept]\n" : "") + ran.out());
        watch.diskBreach().ifPresent(breaches::add);
        if (ran.exitStatus() == null || !breaches.isEmpty()) {
            throw new Rejection(
                    pastLimit,
                    "It passed "
                            + (breaches.isEmpty()
                                    ? "the limit of " + Format.duration(limits.timeMs())
                                    : breaches.getFirst())
                            + ".");
        }
        return ran;
    }

    private static void requireSpace(Scratch scratch) throws IOException {
        if (Files.getFileStore(scratch.root()).getUsableSpace() < NEARLY_FULL_BYTES) {
            throw new IOException("the disk is full");
        }
    }

    /** Every file gets one time, which some compilers and archivers write into what they make. */
    private static void checkOut(Tree tree, Path folder) throws IOException, InterruptedException {
        tree.checkOut(folder);
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.filter(each -> !Files.isSymbolicLink(each)).toList()) {
                Files.setLastModifiedTime(path, FileTime.from(ImageWriter.FILE_TIME));
            }
        }
    }
}
