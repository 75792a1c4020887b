package dev.paceproof.engine.launch;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.SystemText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Ends the engines that a killed Paceproof left behind. */
public final class Orphans {
    private static final Duration GRACE = Duration.ofSeconds(3);
    /** A record of another boot, container or machine cannot be checked from here, and is dropped when this old. */
    private static final Duration FOREIGN_KEPT = Duration.ofDays(30);

    private Orphans() {}

    /**
     * Leaves alone the engines of a Paceproof that still runs, and any process that merely has a recorded pid.
     *
     * @return how many engines it ended, each with its whole tree
     */
    public static int reap(Home home) {
        ProcessTable table = ProcessTable.ofThisHost();
        int ended = 0;
        for (File file : requireNonNullElse(home.launches().toFile().listFiles(), new File[0])) {
            Optional<LaunchRecord> record =
                    LaunchRecord.read(file.toPath()).filter(read -> read.scope().equals(table.scope()));
            if (record.isEmpty()) {
                if (System.currentTimeMillis() - file.lastModified() > FOREIGN_KEPT.toMillis()) {
                    file.delete();
                }
            } else if (!table.isRunning(record.get().owner()) && end(file, record.get(), table)) {
                ended++;
            }
        }
        return ended;
    }

    /** The {@link Watchdog}'s entry point. Its argument is the record of an engine whose owner has just died. */
    public static void main(String[] arguments) {
        File file = new File(arguments[0]);
        LaunchRecord.read(file.toPath()).ifPresent(record -> end(file, record, ProcessTable.ofThisHost()));
    }

    private static boolean end(File file, LaunchRecord record, ProcessTable table) {
        ProcessTree tree = ProcessTree.recorded(table, record.marker(), record.owner(), record.members());
        // Podman does not stop a container that is paused.
        record.container().ifPresent(Container::resume);
        record.container().ifPresent(container -> container.remove(GRACE));
        int signalled = tree.end(GRACE);
        Path script = Watchdog.afterScript(file.toPath());
        if (isOwn(script)) {
            SystemText.ofCommand(Duration.ofMinutes(5), "/bin/sh", script.toString());
            script.toFile().delete();
        }
        if (tree.lastSeen().isEmpty()) {
            file.delete();
        }
        return signalled > 0;
    }

    /** A state folder can be shared, and another user's script is not ours to run. */
    private static boolean isOwn(Path script) {
        try {
            return Files.getOwner(script, LinkOption.NOFOLLOW_LINKS).getName().equals(System.getProperty("user.name"));
        } catch (IOException e) {
            return false;
        }
    }
}
