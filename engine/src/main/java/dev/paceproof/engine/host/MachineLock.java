package dev.paceproof.engine.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.evidence.input.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLockInterruptionException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two trials on one machine apart, whoever runs them. It is the kernel's lock on a file, so it is freed however
 * its holder ends. The file's text only says who the holder is.
 */
public final class MachineLock implements AutoCloseable {
    private static final int HOLDER_LIMIT_BYTES = 200;
    /** Closing any channel on a file drops the whole process's lock on it, so threads take turns before they open one. */
    private static final Map<Path, Semaphore> TURNS = new ConcurrentHashMap<>();

    private final FileChannel channel;
    private final Semaphore turn;
    private final AtomicBoolean closed = new AtomicBoolean();

    private MachineLock(FileChannel channel, Semaphore turn) {
        this.channel = channel;
        this.turn = turn;
    }

    /** Not under {@code java.io.tmpdir}, which on macOS is each user's own. */
    public static Path path() {
        String chosen = System.getenv().getOrDefault("PACEPROOF_LOCK", "");
        return Path.of(chosen.isEmpty() ? "/tmp/paceproof.lock" : chosen);
    }

    /** Blocks until the lock is free. If that means waiting, {@code whileWaiting} is first told who holds it. */
    public static MachineLock acquire(Consumer<String> whileWaiting) throws InterruptedException {
        Path file = path();
        try {
            return acquire(
                    file,
                    holder -> whileWaiting.accept("Waiting for the machine lock " + file + ", held by " + holder));
        } catch (IOException e) {
            throw new InputException(
                    "The machine lock " + file + " cannot be taken (" + e
                            + "). Set PACEPROOF_LOCK to a file that you can write.",
                    e);
        }
    }

    /** Takes the same kind of lock on another file. {@code onHolder} is called at most once, before waiting. */
    public static MachineLock acquire(Path file, Consumer<String> onHolder) throws IOException, InterruptedException {
        Semaphore turn = TURNS.computeIfAbsent(file.toAbsolutePath().normalize(), _ -> new Semaphore(1));
        boolean told = !turn.tryAcquire();
        if (told) {
            onHolder.accept("this process");
            turn.acquire();
        }
        FileChannel channel = null;
        boolean held = false;
        try {
            channel = open(file);
            if (channel.tryLock() == null) {
                if (!told) {
                    onHolder.accept(holder(channel));
                }
                channel.lock();
            }
            String holder = "process %s of %s since %s"
                    .formatted(
                            ProcessHandle.current().pid(),
                            System.getProperty("user.name"),
                            Instant.now().truncatedTo(ChronoUnit.SECONDS));
            channel.truncate(0).write(UTF_8.encode(holder), 0);
            held = true;
            return new MachineLock(channel, turn);
        } catch (FileLockInterruptionException | ClosedByInterruptException e) {
            Thread.interrupted();
            throw new InterruptedException("while waiting for " + file);
        } finally {
            if (!held) {
                release(channel, turn);
            }
        }
    }

    /** Who holds the lock now, without waiting. */
    public static Optional<String> holderOf(Path file) throws IOException {
        Semaphore turn = TURNS.computeIfAbsent(file.toAbsolutePath().normalize(), _ -> new Semaphore(1));
        if (!turn.tryAcquire()) {
            return Optional.of("this process");
        }
        try (FileChannel channel = open(file)) {
            return channel.tryLock() == null ? Optional.of(holder(channel)) : Optional.empty();
        } finally {
            turn.release();
        }
    }

    /** Creates and opens in two steps: in a shared folder, Linux refuses O_CREAT on another user's file. */
    private static FileChannel open(Path file) throws IOException {
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectories(file.toAbsolutePath().getParent());
            try {
                Files.setPosixFilePermissions(Files.createFile(file), PosixFilePermissions.fromString("rw-rw-rw-"));
            } catch (FileAlreadyExistsException _) {
                // Another Paceproof was first, and its file serves as well.
            }
        }
        return FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    }

    /** Anyone can write the file, so only printable text is passed on. */
    private static String holder(FileChannel channel) throws IOException {
        ByteBuffer text = ByteBuffer.allocate(HOLDER_LIMIT_BYTES);
        channel.read(text, 0);
        String holder = UTF_8.decode(text.flip()).toString().replaceAll("\\P{Print}", "");
        return holder.isBlank() ? "another process" : holder;
    }

    private static void release(@Nullable FileChannel channel, Semaphore turn) {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            turn.release();
        }
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            release(channel, turn);
        }
    }
}
