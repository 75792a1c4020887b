package dev.paceproof.evidence.run;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Folders as ZIP files. */
public final class Archives {
    public static final int MOST_BYTES = 1 << 30;
    private static final long MOST_UNPACKED_BYTES = 16L << 30;
    private static final int MOST_FILES = 200_000;

    /** An archive's own fault, as against one of the disk that it is unpacked on. */
    public static final class Malformed extends IOException {
        public Malformed(String why) {
            super(why);
        }

        Malformed(String why, Throwable cause) {
            super(why, cause);
        }
    }

    private Archives() {}

    public static byte[] pack(Path folder) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        pack(folder, bytes);
        return bytes.toByteArray();
    }

    /** Gives the file, which must lie outside the folder. */
    public static Path pack(Path folder, Path file) throws IOException {
        pack(folder, new BufferedOutputStream(Files.newOutputStream(file)));
        return file;
    }

    private static void pack(Path folder, OutputStream bytes) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(bytes);
                Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(path -> Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS))
                    .sorted()
                    .toList()) {
                zip.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
    }

    /** Writes only plain files, and only inside the folder. */
    public static void unpack(InputStream archive, Path folder) throws IOException {
        Path root = folder.toAbsolutePath().normalize();
        byte[] buffer = new byte[1 << 16];
        long bytes = 0;
        int files = 0;
        try (ZipInputStream zip = new ZipInputStream(archive)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = root.resolve(entry.getName()).normalize();
                if (!file.startsWith(root) || ++files > MOST_FILES) {
                    throw new Malformed("it has a path that leaves it, or more than " + MOST_FILES + " files");
                }
                if (!entry.isDirectory()) {
                    Files.createDirectories(requireNonNull(file.getParent()));
                    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
                        for (int read = zip.read(buffer); read >= 0; read = zip.read(buffer)) {
                            bytes += read;
                            if (bytes > MOST_UNPACKED_BYTES) {
                                throw new Malformed("it unpacks to more than the limit of 16 GiB");
                            }
                            out.write(buffer, 0, read);
                        }
                    }
                }
            }
        } catch (ZipException | EOFException e) {
            throw new Malformed("it is a damaged ZIP file", e);
        } catch (IllegalArgumentException e) {
            throw new Malformed("it has a name that cannot be read", e);
        }
        if (files == 0) {
            throw new Malformed("it is no ZIP file");
        }
    }
}
