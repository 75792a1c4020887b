package dev.paceproof.load.run;

import java.time.Duration;

import dev.paceproof.core.requests.ClientHealth;
import dev.paceproof.core.requests.RequestRecord;
import dev.paceproof.core.stats.Summary;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Gathers, on the calling thread, what {@link Strain} needs to know about a phase. Made just before the clock starts. */
final class ClientWatch {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Feed feed;
    private final long feedCpuAtStartNs;
    private final long ownCpuAtStartNs = threadCpuNs(Thread.currentThread());
    private final long processCpuAtStartNs = processCpuNs();
 private final long startNs = System.nanoTime();
    private long lastEndedUs;
    private long completed;
    private long firstChunkUs;
    private long endToEndUs;
    private long heldUs;

    ClientWatch(Feed feed) {
        this.feed = feed;
        this.feedCpuAtStartNs = feed.cpuNs();
    }

    /** 0 where the platform does not say, or the thread has ended. */
    static long threadCpuNs(Thread thread) {
        return THREADS.isThreadCpuTimeSupported() ? Math.max(0, THREADS.getThreadCpuTime(thread.threadId())) : 0;
    }

    void add(RequestRecord request, long requestHeldUs) {
        lastEndedUs = Math.max(lastEndedUs, request.endedUs());
        if (request.completed()) {
            long wholeUs = request.endedUs() - request.sentUs();
            completed++;
            endToEndUs += wholeUs;
            firstChunkUs += request.chunks().count() > 0 ? request.chunks().atUs()[0] : wholeUs;
            heldUs += requestHeldUs;
        }
    }

    private static long processCpuNs() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    }

    long lastEndedUs() {
        return lastEndedUs;
    }

    ClientHealth health(List<Lane.Effort> lanes) {
        double phaseNs = Math.max(1, lastEndedUs * 1000.0);
        double coreNs = (double) (System.nanoTime() - startNs) * Runtime.getRuntime().availableProcessors();
        double loopShare =
                Math.min(1, lanes.stream().mapToLong(Lane.Effort::cpuNs).max().orElse(0) / phaseNs);
        long allCpuNs = lanes.stream().mapToLong(Lane.Effort::cpuNs).sum()
                + (feed.cpuNs() - feedCpuAtStartNs)
                + (threadCpuNs(Thread.currentThread()) - ownCpuAtStartNs);
        Summary lagMs = lanes.stream()
                .flatMap(lane -> Stream.ofNullable(lane.lagMs()))
                .max(Comparator.comparingDouble(Summary::mean))
                .orElse(null);
        double perRequestMs = 1e-3 / Math.max(1, completed);
        Strain strain = new Strain(
                phaseNs / 1e6,
                loopShare,
                allCpuNs / coreNs, (processCpuNs() - processCpuAtStartNs) / coreNs,
                lagMs == null ? 0 : lagMs.mean(),
                heldUs * perRequestMs,
                firstChunkUs * perRequestMs,
                endToEndUs * perRequestMs);
        return new ClientHealth(
                allCpuNs > 0 ? loopShare : null,
                lagMs == null ? null : lagMs.mean(),
                lagMs == null ? null : lagMs.p99(),
                completed > 0 && strain.saturated());
    }
}
