package dev.paceproof.engine.telemetry;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.ProcessTable.Memory;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.Supervisors;
import dev.paceproof.evidence.identity.ResourceLog;
import dev.paceproof.evidence.identity.Telemetry;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches one launch from a thread of its own, seldom enough not to disturb the timing. */
public final class Monitor {
    private static final long SAMPLE_MS = 250;
    /** Reading the whole process table and asking the GPU driver cost far more than a sample of memory. */
    private static final int SAMPLES_A_LOOK = 8;

    private final ProcessTable table;
    private final ProcessTree tree;
    private final GpuWatch gpu;
    private final @Nullable ResourceWatch watch;
    private final HostWatch host;
    private final EnergyMeter energy;
    private final boolean elsewhere;
    private final AtomicLong peakMemoryBytes = new AtomicLong();
    private final CountDownLatch finished = new CountDownLatch(1);

    private @Nullable Peaks peaks;
    private volatile @Nullable ResourceLog resources;
    private double unloadMs;

    private record Peaks(
            @Nullable Long memoryBytes, @Nullable Long gpuBytes) {}

    /** An engine that runs elsewhere has only its client in the tree, whose figures must not pass for its own. */
    public Monitor(
            ProcessTable table, ProcessTree tree, GpuWatch gpu, @Nullable ResourceWatch watch, boolean elsewhere) {
        this.elsewhere = elsewhere;
        energy = new EnergyMeter(gpu);
        this.watch = watch;
        this.table = table;
        this.tree = tree;
        this.gpu = gpu;
        host = elsewhere ? HostWatch.ofPausesAlone(table) : HostWatch.of(table, tree, gpu::own);
    }

    /** Starts sampling, and tells {@code onMembers} the tree's members each time. */
    public void start(Supervisors supervisors, Consumer<List<ProcessId>> onMembers) {
        supervisors.start("engine-monitor", () -> {
            try {
                onMembers.accept(tree.lastSeen());
                for (long count = 0; !finished.await(SAMPLE_MS, TimeUnit.MILLISECONDS); count++) {
                    if (count % SAMPLES_A_LOOK == 0) {
                        tree.look();
                        sampleGpus();
                    }
                    onMembers.accept(tree.lastSeen());
                    sampleMemory();
                    if (watch != null && resources == null) {
                        watch.sample(tree.measured());
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    public void beginTimed() {
        if (!elsewhere) {
            identifyGpus();
        }
        host.begin();
        if (!elsewhere) {
            energy.begin();
        }
    }

    public void endTimed() {
        energy.end();
        host.end();
    }

    private void identifyGpus() {
        gpu.identify(tree.lastSeen().stream().map(ProcessId::pid).toList());
    }

    private void sampleGpus() {
        if (!elsewhere) {
            identifyGpus();
            gpu.sample();
        }
    }

    /** Until {@link #resuming}, what changes in the GPU's memory is another engine's doing. */
    public void paused() {
        gpu.paused();
    }

    public void resuming() {
        gpu.resuming();
    }

    /** Takes a last sample of memory. What the engine uses after the first call does not count. */
    public synchronized void freezePeaks() {
        if (peaks == null) {
            tree.look();
            sampleMemory();
            sampleGpus();
            long peak = peakMemoryBytes.get();
            peaks = new Peaks(peak == 0 || elsewhere ? null : peak, gpu.peakBytes());
            resources = watch == null ? null : watch.finish(tree.measured());
        }
    }

    public @Nullable ResourceLog resources() {
        return resources;
    }

    /** How long {@link #finish} took to end the tree and see its GPU memory go. */
    public synchronized double unloadMs() {
        return unloadMs;
    }

    /** Takes a last sample, runs {@code endTree}, and waits for GPU memory to drain. */
    public synchronized Telemetry finish(Runnable endTree) {
        finished.countDown();
        long stopNs;
        try {
            endTimed();
            freezePeaks();
            tree.look();
        } finally {
            stopNs = System.nanoTime();
            endTree.run();
        }
        int gpusAfter = elsewhere ? gpu.gpus().inventory().size() : gpu.drain();
        unloadMs = (System.nanoTime() - stopNs) / 1e6;
        Peaks last = requireNonNull(peaks);
        return new Telemetry(
                last.memoryBytes(),
                last.gpuBytes(),
                host.foreignCores(),
                gpu.devicesBefore(),
                gpusAfter,
                host.load(),
                elsewhere ? null : gpu.use(),
                energy.energy(),
                null);
    }

    /** A spike between two samples still shows in the high-water mark of the process that had it. */
    private void sampleMemory() {
        List<Memory> sizes =
                table.memory(tree.measured().stream().map(ProcessId::pid).toList());
        long resident = sizes.stream().mapToLong(Memory::residentBytes).sum();
        long spike = sizes.stream().mapToLong(Memory::peakBytes).max().orElse(0);
        peakMemoryBytes.accumulateAndGet(Math.max(resident, spike), Math::max);
    }
}
