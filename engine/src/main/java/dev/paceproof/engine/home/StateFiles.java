package dev.paceproof.engine.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** File operations that leave the state folder whole when a process is killed, or two work at once. */
public final class StateFiles {
    private StateFiles() {}

    /** A reader sees the old text or the new, never a part. */
    public static void replace(Path file, String text) throws IOException {
        Path draft = file.resolveSibling("." + Long.toHexString(new SplittableRandom().nextLong()) + ".draft");
        Files.createDirectories(draft.getParent());
        try {
            Files.writeString(draft, text);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Links are removed, not followed. */
    public static void deleteTree(Path root) throws IOException {
        if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    /** Copies a folder's content into another. Links are copied, not followed. */
    public static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.skip(1).toList()) {
                Files.copy(
                        path,
                        to.resolve(from.relativize(path)),
                        LinkOption.NOFOLLOW_LINKS,
                        StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }

    /** Only its owner can ever read it, and it never replaces a file. */
    public static void writeSecret(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(
                Files.createDirectories(file.toAbsolutePath().getParent()), ".draft", "");
        try {
            Files.move(Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.DSYNC), file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
