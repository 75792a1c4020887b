package dev.paceproof.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.home.Home;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * A log that several processes share. Each entry is one write to a file opened for appending, so entries never mix, and
 * no process holds on to a file that another has renamed. A full file replaces the one before it. Logback's own
 * appenders cannot both share a file and limit its size.
 */
record LogFile(Path path, long maxBytes) {
    private static final long MAX_BYTES = 10 << 20;

    static LogFile in(Home home) {
        return new LogFile(home.root().resolve("logs/paceproof.log"), MAX_BYTES);
    }

    void append(String entry) throws IOException {
        Path folder = requireNonNull(path.getParent());
        // A JVM may hold only one lock on a file, so its threads take turns.
        synchronized (LogFile.class) {
            if (!Files.isDirectory(folder)) {
                Files.setPosixFilePermissions(
                        Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
            }
            if (isFull()) {
                rotate();
            }
            // Not a channel, which an interrupt would close.
            try (OutputStream out = new FileOutputStream(path.toFile(), true)) {
                out.write(entry.getBytes(UTF_8));
            }
        }
    }

    private boolean isFull() {
        return path.toFile().length() >= maxBytes;
    }

    private void rotate() throws IOException {
        try (FileChannel channel = FileChannel.open(
                        path.resolveSibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                FileLock lock = channel.tryLock()) {
            if (lock != null && isFull()) {
                Files.move(path, path.resolveSibling(path.getFileName() + ".1"), StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }
}
