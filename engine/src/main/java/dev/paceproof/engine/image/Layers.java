package dev.paceproof.engine.image;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.text.Format;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;

/**
 * Lays an image's layers into a folder. Every path is resolved as if that folder were the root, links included, so no
 * entry can reach outside it. Owners, devices and set-id bits are dropped.
 */
final class Layers {
    private static final int MAX_ENTRIES = 5_000_000;
    private static final int MAX_LINKS = 40;
    private static final String WHITEOUT = ".wh.";
    private static final String OPAQUE = ".wh..wh..opq";

    private final Path root;
    private final long limitBytes;
    private long bytes;
    private int entries;

    Layers(Path root, long limitBytes) {
        this.root = root;
        this.limitBytes = limitBytes;
    }

    void apply(Path layer) throws IOException {
        Set<Path> written = new HashSet<>();
        // Some tools leave out an archive's closing zeros. The digest has shown that nothing else is missing.
        InputStream padded = new SequenceInputStream(decompressed(layer), new ByteArrayInputStream(new byte[3 * 512]));
        try (TarArchiveInputStream tar = new TarArchiveInputStream(padded, "UTF-8")) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                bytes += Math.max(entry.getSize(), entry.getRealSize());
                if (bytes > limitBytes || ++entries > MAX_ENTRIES) {
                    throw new IOException("it unpacks to more than the limit of " + Format.bytes(limitBytes) + " or "
                            + Format.count((long) MAX_ENTRIES) + " files");
                }
                apply(entry, tar, written);
            }
        } catch (InvalidPathException e) {
            throw new IOException("a file's name cannot be written here. Use a UTF-8 locale, such as LANG=C.UTF-8", e);
        }
    }

    private static InputStream decompressed(Path layer) throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(layer), 1 << 16);
        in.mark(4);
        byte[] start = in.readNBytes(4);
        in.reset();
        if (GzipCompressorInputStream.matches(start, start.length)) {
            return new GZIPInputStream(in, 1 << 16);
        }
        return ZstdUtils.matches(start, start.length) ? new ZstdCompressorInputStream(in) : in;
    }

    private void apply(TarArchiveEntry entry, InputStream content, Set<Path> written) throws IOException {
        Path path = place(entry.getName());
        if (path.equals(root)) {
            return;
        }
        Path folder = Files.createDirectories(requireNonNull(path.getParent()));
        String name = path.getFileName().toString();
        if (name.equals(OPAQUE)) {
            hideLowerLayers(folder, written);
        } else if (name.startsWith(WHITEOUT)) {
            Path hidden = folder.resolve(name.substring(WHITEOUT.length())).normalize();
            if (folder.equals(hidden.getParent()) && !written.contains(hidden)) {
                StateFiles.deleteTree(hidden);
            }
        } else {
            write(entry, content, path);
            for (Path each = path; !each.equals(root) && written.add(each); ) {
                each = requireNonNull(each.getParent());
            }
        }
    }

    private void write(TarArchiveEntry entry, InputStream content, Path path) throws IOException {
        if (!(entry.isDirectory() && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))) {
            StateFiles.deleteTree(path);
        }
        if (entry.isDirectory()) {
            Files.createDirectories(path);
        } else if (entry.isSymbolicLink()) {
            Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
            Path existing = place(entry.getLinkName());
            if (Files.isSymbolicLink(existing)) {
                Files.createSymbolicLink(path, Files.readSymbolicLink(existing));
            } else {
                Files.createLink(path, existing);
            }
        } else if (!entry.isCharacterDevice() && !entry.isBlockDevice() && !entry.isFIFO()) {
            Files.copy(content, path);
            Files.setPosixFilePermissions(
                    path, PosixFilePermissions.fromString((entry.getMode() & 0111) == 0 ? "rw-r--r--" : "rwxr-xr-x"));
            // Python throws away compiled files whose source has another time.
            Files.setLastModifiedTime(path, entry.getLastModifiedTime());
        }
    }

    private static void hideLowerLayers(Path folder, Set<Path> written) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            for (Path child : children.toList()) {
                if (!written.contains(child)) {
                    StateFiles.deleteTree(child);
                } else if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                    hideLowerLayers(child, written);
                }
            }
        }
    }

    /** Follows every link but the last part's, which the entry replaces. */
    private Path place(String name) throws IOException {
        Deque<String> parts = new ArrayDeque<>(parts(name));
        Path at = root;
        int links = 0;
        while (!parts.isEmpty()) {
            String part = parts.removeFirst();
            Path next = RawNames.resolve(at, part);
            if (part.equals("..")) {
                at = at.equals(root) ? root : requireNonNull(at.getParent());
            } else if (parts.isEmpty() || !Files.isSymbolicLink(next)) {
                at = next;
            } else if (++links > MAX_LINKS) {
                throw new IOException("its links form a loop at " + Format.quoted(name));
            } else {
                Path target = Files.readSymbolicLink(next);
                at = target.isAbsolute() ? root : at;
                parts(target.toString()).reversed().forEach(parts::addFirst);
            }
        }
        return at;
    }

    private static List<String> parts(String path) {
        return Stream.of(path.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
    }
}
