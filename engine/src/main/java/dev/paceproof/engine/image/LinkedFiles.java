package dev.paceproof.engine.image;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Image;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps a mounted folder's links whole. A hub's snapshot is nothing but links into a folder of blobs outside it. */
public final class LinkedFiles {
    private static final int MOST_LINKS = 2000;

    private LinkedFiles() {}

    /** Each read-only mount, and after it whatever its links lead to, at the place where they will look for it. */
    public static List<Image.Mount> withTargets(List<Image.Mount> mounts) throws IOException {
        Map<String, Image.Mount> all = new LinkedHashMap<>();
        mounts.forEach(mount -> all.put(mount.target(), mount));
        for (Image.Mount mount : mounts) {
            Path source = Path.of(mount.source());
            for (Path link :
                    mount.writable() || !Files.isDirectory(source) ? List.<Path>of() : links(source.toRealPath())) {
                Path target = Path.of(mount.target())
                        .resolve(source.toRealPath().relativize(link))
                        .resolveSibling(Files.readSymbolicLink(link))
                        .normalize();
                if (mounts.stream().noneMatch(other -> target.startsWith(other.target()))) {
                    all.putIfAbsent(
                            target.toString(), new Image.Mount(link.toRealPath().toString(), target.toString(), false));
                }
            }
        }
        return List.copyOf(all.values());
    }

    private static List<Path> links(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            List<Path> links = paths.filter(path -> Files.isSymbolicLink(path) && Files.exists(path))
                    .limit(MOST_LINKS + 1L)
                    .toList();
            if (links.size() > MOST_LINKS) {
                throw new InputException(folder + " holds more than " + MOST_LINKS
                        + " links. Name only the model's own folder under weights.");
            }
            return links;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
