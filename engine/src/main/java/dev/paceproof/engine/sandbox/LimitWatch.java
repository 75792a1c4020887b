package dev.paceproof.engine.sandbox;

import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.spec.Build;
import dev.paceproof.evidence.text.Format;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Holds confined code to its limits by looking, since many hosts give no cgroup to an ordinary user. So a limit can be
 * overshot between two looks. Address space is never limited: CUDA reserves terabytes.
 */
public final class LimitWatch {
    /** Measuring a large tree is slow, so it gets no more than this share of the time. */
    private static final int DISK_PAUSES = 50;

    private final long memoryBytes;
    private final Build.Limits limits;
    private final List<Path> folders;
    private long nextDiskLookNs = System.nanoTime();

    public LimitWatch(long memoryBytes, Build.Limits limits, List<Path> folders) {
        this.memoryBytes = memoryBytes;
        this.limits = limits;
        this.folders = folders;
    }

    /** The limit that the processes have passed, in words. */
    public Optional<String> breach(List<ProcessId> members) {
        if (members.size() > limits.processes()) {
            return Optional.of("the limit of " + limits.processes() + " processes");
        }
        long held = members.stream()
                .map(member -> SystemText.ofFile("/proc/" + member.pid() + "/status"))
                .mapToLong(status -> SystemText.bytesField(status, "RssAnon").orElse(0L)
                        + SystemText.bytesField(status, "RssShmem").orElse(0L))
                .sum();
        if (held > memoryBytes) {
            return Optional.of("the limit of " + Format.bytes(memoryBytes) + " of memory");
        }
        long startNs = System.nanoTime();
        if (startNs - nextDiskLookNs < 0) {
            return Optional.empty();
        }
        Optional<String> disk = diskBreach();
        nextDiskLookNs = startNs + DISK_PAUSES * (System.nanoTime() - startNs);
        return disk;
    }

    public Optional<String> diskBreach() {
        long kibibytes = folders.stream()
                .flatMap(folder ->
                        SystemText.ofCommand("du", "-sk", folder.toString()).lines())
                .filter(line -> line.matches("(?s)\\d{1,15}\\s.*"))
                .mapToLong(line -> Long.parseLong(line.split("\\s", 2)[0]))
                .sum();
        return kibibytes << 10 > limits.diskBytes()
                ? Optional.of("the limit of " + Format.bytes(limits.diskBytes()) + " of disk")
                : Optional.empty();
    }
}
