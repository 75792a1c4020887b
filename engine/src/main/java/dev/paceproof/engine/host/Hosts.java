package dev.paceproof.engine.host;

import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.identity.Host;
import java.lang.management.ManagementFactory;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Describes this machine in terms that stay the same from one boot to the next. */
public final class Hosts {
    /** The kernel keeps back a slightly different amount of memory at each boot. */
    private static final long MEMORY_STEP_BYTES = 256L << 20;

    private Hosts() {}

    /** How many processes the kernel has killed for want of memory since it booted. Only Linux says. */
    public static OptionalLong outOfMemoryKills() {
        return SystemText.ofFile("/proc/vmstat")
                .lines()
                .filter(line -> line.matches("oom_kill \\d{1,18}"))
                .mapToLong(line -> Long.parseLong(line.substring("oom_kill ".length())))
                .findFirst();
    }

    public static Host describe() {
        return describe(Gpus.ofThisHost());
    }

    public static Host describe(Gpus gpus) {
        boolean procfs = ProcessTable.hasProcfs();
        return new Host(
                procfs ? SystemText.ofFile("/proc/sys/kernel/hostname").strip() : nameWithoutProcfs(),
                Stream.of("os.name", "os.version", "os.arch")
                        .map(System::getProperty)
                        .collect(joining(" ")),
                procfs
                        ? cpu(SystemText.ofFile("/proc/cpuinfo"))
                        : SystemText.ofCommand("/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string")
                                .strip(),
                Runtime.getRuntime().availableProcessors(),
                Math.round((double) memoryBytes() / MEMORY_STEP_BYTES) * MEMORY_STEP_BYTES,
                gpus.inventory().stream().map(Gpus.Device::name).toList());
    }

    /** Arm kernels give no model name, only the numbers of the maker and the part. */
    static String cpu(String cpuinfo) {
        return SystemText.field(cpuinfo, "model name")
                .or(() -> SystemText.field(cpuinfo, "CPU implementer")
                        .map(maker -> "Arm implementer " + maker + " part "
                                + SystemText.field(cpuinfo, "CPU part").orElse("unknown")))
                .orElse(System.getProperty("os.arch"));
    }

    /** A Mac's host name follows the network that it is on; its local name does not. */
    private static String nameWithoutProcfs() {
        String local = SystemText.ofCommand("/usr/sbin/scutil", "--get", "LocalHostName")
                .strip();
        return local.isEmpty() ? SystemText.ofCommand("hostname").strip() : local;
    }

    public static long memoryBytes() {
        return SystemText.bytesField(SystemText.ofFile("/proc/meminfo"), "MemTotal")
                .orElseGet(() -> ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getTotalMemorySize());
    }
}
