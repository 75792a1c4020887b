package dev.paceproof.engine.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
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
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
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
 *
 * <p>A GPU is a range of the file's bytes, a MIG instance is one byte of its GPU's range, and the host is all of them. So
 * the kernel lets separate devices be held at once, and makes any of them wait for the whole host, and the host for them.
 */
public final class MachineLock implements AutoCloseable {
    private static final int HOLDER_LIMIT_BYTES = 200;
    private static final int HOLDER_SLOTS = 64;
    private static final int INSTANCE_BITS = 16;

    private record Range(long position, long size) {
        static final Range HOST = new Range(0, Long.MAX_VALUE);

        static Range of(GpuClaim claim) {
            long device = Long.parseLong(Sha256.of(claim.device()).substring(0, 10), 16) << INSTANCE_BITS;
            return claim.instance() == null
                    ? new Range(device, 1L << INSTANCE_BITS)
                    : new Range(
                            device + Long.parseLong(Sha256.of(claim.instance()).substring(0, INSTANCE_BITS / 4), 16),
                            1);
        }

        /** Where its holder's name stands in the file. */
        long slot() {
            return HOLDER_LIMIT_BYTES * (equals(HOST) ? 0 : 1 + position % (HOLDER_SLOTS - 1));
        }
    }

    /** Closing any channel on a file drops the whole process's lock on it, so threads take turns before they open one. */
    private static final Map<Path, Semaphore> TURNS = new ConcurrentHashMap<>();

    private final FileChannel channel;
    private final Semaphore turn;
    private final long slot;
    private final AtomicBoolean closed = new AtomicBoolean();

    private MachineLock(FileChannel channel, Semaphore turn, long slot) {
        this.slot = slot;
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
        return acquire(List.of(), whileWaiting);
    }

    /** The same for these devices alone, or with none, for the whole host. */
    public static MachineLock acquire(List<GpuClaim> devices, Consumer<String> whileWaiting)
            throws InterruptedException {
        Path file = path();
        try {
            return acquire(
                    file,
                    devices,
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
        return acquire(file, List.of(), onHolder);
    }

    /** In one order for everyone, so that two trials cannot each hold what the other waits for. */
    private static List<Range> ranges(List<GpuClaim> devices) {
        return devices.isEmpty()
                ? List.of(Range.HOST)
                : devices.stream()
                        .filter(claim ->
                                claim.instance() == null || !devices.contains(new GpuClaim(claim.device(), null)))
                        .map(Range::of)
                        .distinct()
                        .sorted(Comparator.comparingLong(Range::position))
                        .toList();
    }

    static MachineLock acquire(Path file, List<GpuClaim> devices, Consumer<String> onHolder)
            throws IOException, InterruptedException {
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
            List<Range> ranges = ranges(devices);
            for (Range range : ranges) {
                if (channel.tryLock(range.position(), range.size(), false) == null) {
                    if (!told) {
                        onHolder.accept(holder(channel));
                        told = true;
                    }
                    channel.lock(range.position(), range.size(), false);
                }
            }
            String holder = "process %s of %s since %s"
                    .formatted(
                            ProcessHandle.current().pid(),
                            System.getProperty("user.name"),
                            Instant.now().truncatedTo(ChronoUnit.SECONDS));
            if (devices.isEmpty()) {
                channel.truncate(0);
            } else {
                holder += " on "
                        + devices.stream()
                                .map(claim -> "%.12s".formatted(claim.id()))
                                .collect(joining(", "));
            }
            channel.write(
                    ByteBuffer.wrap(Arrays.copyOf(
                            Format.shortened(holder, HOLDER_LIMIT_BYTES - 10).getBytes(UTF_8), HOLDER_LIMIT_BYTES)),
                    ranges.getFirst().slot());
            held = true;
            return new MachineLock(channel, turn, ranges.getFirst().slot());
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
        ByteBuffer text = ByteBuffer.allocate(HOLDER_LIMIT_BYTES * HOLDER_SLOTS);
        channel.read(text, 0);
        String holder = UTF_8.decode(text.flip())
                .toString()
                .replaceAll("^\\x00+|\\x00+$", "")
                .replaceAll("\\x00+", " and ")
                .replaceAll("\\P{Print}", "");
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
            try {
                channel.write(ByteBuffer.allocate(HOLDER_LIMIT_BYTES), slot);
            } catch (IOException _) {
                // A name that stays behind misleads only a message.
            } finally {
                release(channel, turn);
            }
        }
    }
}
