package dev.paceproof.load.run;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What the current thread has spent. Each figure is 0 where the platform does not give it.
 *
 * @param waitNs how long it was ready to run while something else had the core; only Linux says
 */
record ThreadTime(long cpuNs, long waitNs) {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static ThreadTime now() {
        long cpuNs = THREADS.isCurrentThreadCpuTimeSupported() ? Math.max(0, THREADS.getCurrentThreadCpuTime()) : 0;
        try {
            String[] fields =
                    Files.readString(Path.of("/proc/thread-self/schedstat")).split(" ", -1);
            return new ThreadTime(cpuNs, fields.length > 2 ? Long.parseLong(fields[1]) : 0);
        } catch (IOException | NumberFormatException e) {
            return new ThreadTime(cpuNs, 0);
        }
    }

    ThreadTime plus(ThreadTime more) {
        return new ThreadTime(cpuNs + more.cpuNs, waitNs + more.waitNs);
    }

    ThreadTime since(ThreadTime earlier) {
        return new ThreadTime(cpuNs - earlier.cpuNs, waitNs - earlier.waitNs);
    }
}
