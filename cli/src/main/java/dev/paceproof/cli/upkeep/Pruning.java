package dev.paceproof.cli.upkeep;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.campaign.work.Installation;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.image.BuiltImages;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.trial.runs.RunIndex;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what can go from a state folder. Everything is older than one time, going by its newest file. */
record Pruning(Home home, Instant before) {
    enum Kind {
        CACHES,
        IMAGES,
        RUNS
    }

    record Item(Kind kind, String path, long bytes) {}

    List<Item> find(Set<Kind> kinds) throws IOException {
        List<Item> items = new ArrayList<>();
        RunIndex index = new RunIndex(home.runs());
        Set<String> keptImages = new HashSet<>(kinds.contains(Kind.IMAGES) ? Installation.imagesInUse(home) : Set.of());
        for (RunFolder run : index.all()) {
            // A ledger goes back to its attempts' evidence, and a folder named with --out is the user's own.
            boolean ours = kinds.contains(Kind.RUNS)
                    && home.runs().equals(run.root().getParent())
                    && !index.isRunning(run)
                    && !run.header().kind().equals(Job.TRY.kind());
            Optional<Item> old = ours ? ifOld(Kind.RUNS, run.root()) : Optional.empty();
            old.ifPresent(items::add);
            if (old.isEmpty() && kinds.contains(Kind.IMAGES) && !run.finished()) {
                Pattern.compile("sha256:[0-9a-f]{64}")
                        .matcher(SystemText.ofFile(
                                run.root().resolve(RunFolder.SPEC).toString()))
                        .results()
                        .forEach(digest -> keptImages.add(digest.group()));
            }
        }
        if (kinds.contains(Kind.CACHES)) {
            for (Path cache : Stream.of(children(home.compileCaches(), ".*"), children(home.builds(), "cache-.*"))
                    .flatMap(List::stream)
                    .toList()) {
                ifOld(Kind.CACHES, cache).ifPresent(items::add);
            }
        }
        if (kinds.contains(Kind.IMAGES)) {
            for (Path image : Stream.concat(
                            children(home.images(), ".*").stream(),
                            new BuiltImages(home).unused(before, keptImages).stream())
                    .toList()) {
                ifOld(Kind.IMAGES, image).ifPresent(items::add);
            }
        }
        return items;
    }

    private static List<Path> children(Path folder, String pattern) {
        return Stream.of(requireNonNullElse(folder.toFile().listFiles((_, name) -> name.matches(pattern)), new File[0]))
                .map(File::toPath)
                .sorted()
                .toList();
    }

    /** A folder that cannot be read, such as one that a container's root has left, is judged by its own time. */
    private Optional<Item> ifOld(Kind kind, Path root) throws IOException {
        List<BasicFileAttributes> files = new ArrayList<>(
                List.of(Files.readAttributes(root, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)));
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                files.add(attributes);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException problem) {
                return FileVisitResult.CONTINUE;
            }
        });
        return Optional.of(new Item(
                        kind,
                        root.toString(),
                        files.stream()
                                .skip(1)
                                .mapToLong(BasicFileAttributes::size)
                                .sum()))
                .filter(_ -> files.stream()
                        .allMatch(file -> file.lastModifiedTime().toInstant().isBefore(before)));
    }

    /** It leaves its place first, so that a kill cannot leave half an image there. */
    void remove(List<Item> items) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(home)) {
            for (int i = 0; i < items.size(); i++) {
                Path path = Path.of(items.get(i).path());
                Files.move(path, scratch.root().resolve(Integer.toString(i)));
                if (items.get(i).kind() == Kind.RUNS) {
                    new RunIndex(home.runs()).forget(String.valueOf(path.getFileName()));
                }
            }
        }
        new BuiltImages(home).dropMissing();
        Scratch.sweep(home);
    }
}
