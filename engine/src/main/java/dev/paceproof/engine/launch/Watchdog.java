package dev.paceproof.engine.launch;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Ends an engine when Paceproof dies without warning. It is a record on disk, and a shell that sleeps on a pipe from
 * this JVM. The kernel closes the pipe however the JVM ends; if the record is still there then, the shell becomes
 * {@link Orphans}, which applies the same care about reused pids as any other stop.
 */
final class Watchdog {
    static final String MARKER_NAME = "PACEPROOF_LAUNCH";
    private static final String SCRIPT = "read -r _; [ -e \"$0\" ] && exec \"$@\" \"$0\"";

    private final Path file;
    private final String id;
    private final Process shell;
    private LaunchRecord record;
    private boolean dismissed;

    /** Call before the engine starts, so that it is never unguarded. */
    Watchdog(Home home, ProcessTable table, @Nullable Path containerProgram) throws IOException {
        ProcessId self = table.self().id();
        id = "%d_%d_%016x".formatted(self.pid(), self.start(), new SplittableRandom().nextLong());
        file = home.launches().resolve(id);
        record = new LaunchRecord(table.scope(), self, MARKER_NAME + "=" + id, List.of(), containerProgram);
        record.write(file);
        List<String> command = List.of(
                "/bin/sh",
                "-c",
                SCRIPT,
                file.toString(),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Orphans.class.getName());
        shell = new ProcessBuilder(Sessions.detached(command))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Puts the marker into the engine's environment, and returns it as {@code NAME=value}. */
    synchronized String mark(Map<String, String> environment) {
        environment.put(MARKER_NAME, id);
        return record.marker();
    }

    /** Leaves a script for whoever ends this launch in Paceproof's place. It may hold a secret. */
    void leaveAfterScript(String script) throws IOException {
        StateFiles.writeSecret(afterScript(file), script);
    }

    static Path afterScript(Path record) {
        return record.resolveSibling(record.getFileName() + ".after");
    }

    synchronized Optional<Container> container() {
        return record.container();
    }

    synchronized void remember(List<ProcessId> members) {
        if (dismissed || members.equals(record.members())) {
            return;
        }
        try {
            record.withMembers(members).write(file);
            record = record.withMembers(members);
        } catch (IOException _) {
            // The older record still finds the tree by its marker, and the next sample tries again.
        }
    }

    /** @param treeIsGone false leaves the record, so that later starts try again to end what survived */
    synchronized void dismiss(boolean treeIsGone) {
        dismissed = true;
        shell.destroyForcibly();
        afterScript(file).toFile().delete();
        if (treeIsGone) {
            file.toFile().delete();
        }
    }
}
