package dev.paceproof.engine.identity;

import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.input.InputException;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** One hash for the names and contents of a folder's files. Links are followed, as a model hub's cache is made of them. */
final class FolderHash extends SimpleFileVisitor<Path> {
    private static final int FILE_LIMIT = 500_000;
    /** These change when an engine merely runs, or a repository is merely looked at. */
    private static final Set<String> SKIPPED = Set.of(".git", "__pycache__", ".DS_Store");

    private final Path root;
    private final Home home;
    private final SortedMap<String, Path> files = new TreeMap<>();

    private FolderHash(Path root, Home home) {
        this.root = root;
        this.home = home;
    }

    static String of(Path folder, Home home, FileHashes hashes) throws IOException {
        FolderHash listing = new FolderHash(folder.normalize(), home);
        Files.walkFileTree(listing.root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, listing);
        List<String> parts = new ArrayList<>();
        for (Map.Entry<String, Path> file : listing.files.entrySet()) {
            parts.add(file.getKey());
            parts.add(hashes.of(file.getValue()));
        }
        return ListHash.of(parts);
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        boolean skipped = !folder.equals(root) && (isSkipped(folder) || folder.equals(home.root()));
        return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        if (attributes.isRegularFile() && !isSkipped(file)) {
            files.put(root.relativize(file).toString(), file);
        }
        if (files.size() > FILE_LIMIT) {
            throw new InputException(root + " holds more than " + FILE_LIMIT
                    + " files. Name only the folders that the engine is made of.");
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
        if (failure instanceof FileSystemLoopException) {
            return FileVisitResult.CONTINUE;
        }
        throw failure;
    }

    private static boolean isSkipped(Path path) {
        return SKIPPED.contains(String.valueOf(path.getFileName()));
    }
}
