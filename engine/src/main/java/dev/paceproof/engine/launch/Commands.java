package dev.paceproof.engine.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.Sessions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a command to its end. It is guarded as an engine is, so nothing that it starts outlives it or Paceproof. */
public final class Commands {
    private static final Duration GRACE = Duration.ofSeconds(2);
    private static final Duration LOOK = Duration.ofMillis(100);

    /**
     * What came of it. Secrets are not scrubbed.
     *
     * @param exitStatus null when it ran out of time
     * @param cut whether it printed more than is kept, in which case {@code out} is the end of that
     */
    public record Outcome(@Nullable Integer exitStatus, String out, boolean cut, String err) {
        public boolean succeeded() {
            return exitStatus != null && exitStatus == 0;
        }
    }

    private Commands() {}

    /** The builder's environment and folder are used as they are. */
    public static Outcome run(Home home, ProcessBuilder builder, Duration timeout, int maxOutputBytes)
            throws IOException, InterruptedException {
        return run(home, builder, timeout, maxOutputBytes, _ -> false);
    }

    /** The predicate is shown its processes ten times a second, and ends it as if its time had run out. */
    public static Outcome run(
            Home home, ProcessBuilder builder, Duration timeout, int maxOutputBytes, Predicate<List<ProcessId>> mustEnd)
            throws IOException, InterruptedException {
        ProcessTable table = ProcessTable.ofThisHost();
        Watchdog watchdog = new Watchdog(home, table, null);
        ProcessTree tree = null;
        Tail out = new Tail(maxOutputBytes);
        Tail err = new Tail(maxOutputBytes);
        Integer status;
        try {
            String marker = watchdog.mark(builder.environment());
            Process process = builder.command(Sessions.detached(builder.command()))
                    .redirectInput(Sessions.NO_INPUT)
                    .start();
            tree = ProcessTree.of(table, marker, process);
            watchdog.remember(tree.lastSeen());
            out.follow(process.getInputStream());
            err.follow(process.getErrorStream());
            long startNs = System.nanoTime();
            while (!process.waitFor(LOOK) && System.nanoTime() - startNs < timeout.toNanos()) {
                tree.look();
                watchdog.remember(tree.lastSeen());
                if (mustEnd.test(tree.lastSeen())) {
                    break;
                }
            }
            status = process.isAlive() ? null : process.exitValue();
        } finally {
            if (tree != null) {
                tree.end(GRACE);
            }
            watchdog.dismiss(tree == null || tree.lastSeen().isEmpty());
        }
        if (RunningEngines.shuttingDown()) {
            throw new InterruptedException("Paceproof is shutting down");
        }
        return new Outcome(status, out.text(), out.cut(), err.text());
    }

    /** The last bytes of a stream. */
    private static final class Tail {
        private final byte[] ring;
        private final CountDownLatch ended = new CountDownLatch(1);
        private long count;

        Tail(int bytes) {
            ring = new byte[bytes];
        }

        void follow(InputStream stream) {
            Thread.ofPlatform().daemon().name("command-output").start(() -> {
                byte[] buffer = new byte[16 << 10];
                try (stream) {
                    for (int read = stream.read(buffer); read >= 0; read = stream.read(buffer)) {
                        keep(buffer, read);
                    }
                } catch (IOException _) {
                    // The pipe was closed under us, which is an end like any other.
                } finally {
                    ended.countDown();
                }
            });
        }

        private synchronized void keep(byte[] bytes, int length) {
            for (int i = 0; i < length; i++) {
                ring[(int) (count++ % ring.length)] = bytes[i];
            }
        }

        synchronized boolean cut() {
            return count > ring.length;
        }

        String text() throws InterruptedException {
            boolean _ = ended.await(GRACE.toMillis(), TimeUnit.MILLISECONDS);
            synchronized (this) {
                int end = (int) (count % ring.length);
                ByteArrayOutputStream kept = new ByteArrayOutputStream();
                kept.write(ring, end, count >= ring.length ? ring.length - end : 0);
                kept.write(ring, 0, end);
                return kept.toString(UTF_8);
            }
        }
    }
}
