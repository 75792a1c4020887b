package dev.paceproof.engine.telemetry;

import dev.paceproof.engine.process.Listeners;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.ProcessTable.Row;
import dev.paceproof.engine.process.ProcessTree;
import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.identity.HostLoad;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Watches the host over the spans of one launch's timed load. Safe for several threads. */
public final class HostWatch {
    /** Where the engine is, which decides what can be watched. */
    private enum Place {
        LAUNCHED,
        LOOPBACK,
        /** Only a pause of Paceproof matters then. */
        ELSEWHERE
    }

    private record Reading(ForeignLoad.Reading others, ForeignLoad.Reading unrelated, ForeignLoad.Reading stolen) {}

    private final ProcessTable table;
    private final Place place;
    private final Function<List<Row>, Set<Long>> enginePids;
    private final @Nullable GpuNeighbours gpu;
    private final PauseWatch pauses = new PauseWatch(System::nanoTime, InstantSource.system());
    private final ForeignLoad others = new ForeignLoad();
    private final ForeignLoad unrelated = new ForeignLoad();
    private final ForeignLoad stolen = new ForeignLoad();
    private HostCensus census = new HostCensus(List.of(), List.of());
    private @Nullable Reading from;
    private @Nullable Long beganNs;
    private long timedNs;
    private boolean includesServer;

    private HostWatch(
            ProcessTable table,
            Place place,
            Function<List<Row>, Set<Long>> enginePids,
            Supplier<Set<String>> ownDevices) {
        this.table = table;
        this.place = place;
        this.enginePids = enginePids;
        GpuSensors sensors = new GpuSensors(Programs.onPath("nvidia-smi"), Path.of("/"));
        gpu = place != Place.ELSEWHERE && sensors.listsComputeUsers()
                ? new GpuNeighbours(
                        () -> sensors.computeUsers().stream()
                                .filter(user -> ownDevices.get().isEmpty()
                                        || !user.device().startsWith("GPU-")
                                        || ownDevices.get().contains(user.device()))
                                .toList(),
                        place == Place.LAUNCHED)
                : null;
    }

    /** Call it as soon as the tree's first process exists. */
    static HostWatch of(ProcessTable table, ProcessTree tree, Supplier<Set<String>> ownDevices) {
        return new HostWatch(table, Place.LAUNCHED, _ -> HostCensus.pids(tree.look()), ownDevices);
    }

    static HostWatch ofPausesAlone(ProcessTable table) {
        return new HostWatch(table, Place.ELSEWHERE, _ -> Set.of(), Set::of);
    }

    /** For a server that someone else runs. Where it is on this host, its own work is told from a stranger's. */
    public static HostWatch of(ProcessTable table, URI url) {
        Set<Long> listeners = new HashSet<>();
        return new HostWatch(
                table,
                Listeners.isOnLoopback(url) ? Place.LOOPBACK : Place.ELSEWHERE,
                all -> {
                    if (listeners.isEmpty()) {
                        listeners.addAll(Listeners.of(url, List.copyOf(HostCensus.pids(all))));
                    }
                    return HostCensus.withDescendants(all, listeners);
                },
                Set::of);
    }

    public synchronized void begin() {
        end();
        from = read();
        if (gpu != null) {
            gpu.begin(HostCensus.pids(census.own()), HostCensus.pids(census.unrelated()));
        }
        beganNs = System.nanoTime();
        pauses.begin();
    }

    /** It does nothing outside a span. */
    public synchronized void end() {
        if (beganNs == null) {
            return;
        }
        pauses.end();
        timedNs += System.nanoTime() - beganNs;
        beganNs = null;
        Reading to = read();
        if (from != null && to != null) {
            others.add(from.others(), to.others());
            unrelated.add(from.unrelated(), to.unrelated());
            stolen.add(from.stolen(), to.stolen());
        }
        if (gpu != null) {
            gpu.end(HostCensus.pids(census.own()), HostCensus.pids(census.unrelated()));
        }
    }

    /** Ends a span that a failure left open. Null if there has been no span. */
    public synchronized @Nullable HostLoad load() {
        end();
        return timedNs == 0
                ? null
                : new HostLoad(
                        Math.ceilDiv(timedNs, 1_000_000),
                        pauses.pausedMs(),
                        new HostLoad.Work(others.cores(), gpu == null ? null : gpu.most()),
                        new HostLoad.Work(unrelated.cores(), gpu == null ? null : gpu.mostUnrelated()),
                        stolen.cores(),
                        includesServer);
    }

    /** Null where a server's own work could not be left out. */
    public synchronized @Nullable Double foreignCores() {
        end();
        return includesServer ? null : others.cores();
    }

    private @Nullable Reading read() {
        if (place == Place.ELSEWHERE || !ProcessTable.hasProcfs()) {
            return null;
        }
        List<Row> all = table.rows(0);
        String stat = SystemText.ofFile("/proc/stat");
        long nowNs = System.nanoTime();
        Set<Long> engine = enginePids.apply(all);
        census = HostCensus.of(all, table.self(), engine);
        includesServer |= place == Place.LOOPBACK && engine.isEmpty();
        OptionalLong hostTicks = ForeignLoad.hostTicks(stat);
        if (hostTicks.isEmpty()) {
            return null;
        }
        long stolenTicks = ForeignLoad.stolenTicks(stat);
        return new Reading(
                new ForeignLoad.Reading(nowNs, hostTicks.getAsLong(), HostCensus.ticks(census.own())),
                new ForeignLoad.Reading(
                        nowNs, stolenTicks + (includesServer ? 0 : HostCensus.ticks(census.unrelated())), 0),
                new ForeignLoad.Reading(nowNs, stolenTicks, 0));
    }
}
