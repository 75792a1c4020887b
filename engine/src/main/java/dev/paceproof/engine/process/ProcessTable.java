package dev.paceproof.engine.process;

import dev.paceproof.evidence.input.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The processes that are running. One that has ended and only waits to be collected is left out. */
public interface ProcessTable {
    /**
     * One running process.
     *
     * @param group the session on Linux, the process group elsewhere
     * @param cpuTicks hundredths of a second used by the process and the children that it has collected; 0 without procfs
     */
    record Row(ProcessId id, long parent, long group, long cpuTicks) {}

    /** What a process runs. Its executable can be read at {@code image}, on Linux even if it was deleted. */
    record Details(
            String executable,
            Path image,
            List<String> arguments,
            @Nullable Map<String, String> environment) {}

    record Memory(long residentBytes, long peakBytes) {}

    static ProcessTable ofThisHost() {
        return hasProcfs() ? new ProcfsTable() : new PsTable();
    }

    static boolean hasProcfs() {
        return Files.isReadable(Path.of("/proc/self/stat"));
    }

    /** Ids mean something only where this is equal: in the same boot of a machine, and the same container. */
    String scope();

    /** At least this JVM and every process that started at or after {@code notBefore}; empty if the table is unreadable. */
    List<Row> rows(long notBefore);

    Optional<Row> row(long pid);

    /** Those of the processes whose environment holds {@code NAME=value}. */
    Set<Long> carrying(String variable, List<Long> pids);

    List<Memory> memory(List<Long> pids);

    Optional<Details> details(long pid);

    default boolean isRunning(ProcessId id) {
        return row(id.pid()).filter(row -> row.id().equals(id)).isPresent();
    }

    default Row self() {
        return row(ProcessHandle.current().pid())
                .orElseThrow(() -> new InputException("Processes cannot be listed here. Install ps, or mount /proc."));
    }
}
