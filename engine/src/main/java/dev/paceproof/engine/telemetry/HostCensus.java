package dev.paceproof.engine.telemetry;

import dev.paceproof.engine.process.ProcessTable.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The host's processes at one moment, sorted by whose they are.
 *
 * @param own the engine's, and Paceproof itself
 * @param unrelated those that cannot have come from the engine
 */
record HostCensus(List<Row> own, List<Row> unrelated) {
    /**
     * A process can found a session, but never join another. So whatever an engine starts, and however it hides, it is in
     * no session that is older than Paceproof's process. Its time can still pass to an ancestor of Paceproof that collects
     * orphans, or to the kernel's threads, which are in session 0. Those are left out.
     */
    static HostCensus of(List<Row> all, Row self, Set<Long> enginePids) {
        Map<Long, Long> parents = new HashMap<>();
        all.forEach(row -> parents.put(row.id().pid(), row.parent()));
        Set<Long> ancestors = new HashSet<>(Set.of(1L));
        Long pid = self.id().pid();
        while (pid != null && ancestors.add(pid)) {
            pid = parents.get(pid);
        }
        Set<Long> oldSessions = all.stream()
                .filter(row -> row.id().start() < self.id().start())
                .map(Row::group)
                .collect(Collectors.toCollection(HashSet::new));
        oldSessions.remove(0L);
        all.stream().filter(row -> enginePids.contains(row.id().pid())).forEach(row -> oldSessions.remove(row.group()));
        return new HostCensus(
                all.stream()
                        .filter(row -> row.id().pid() == self.id().pid()
                                || enginePids.contains(row.id().pid()))
                        .toList(),
                all.stream()
                        .filter(row -> oldSessions.contains(row.group())
                                && !ancestors.contains(row.id().pid()))
                        .toList());
    }

    /** The roots, with every process below them. */
    static Set<Long> withDescendants(List<Row> all, Set<Long> roots) {
        Set<Long> pids = new HashSet<>(roots);
        boolean grew = true;
        while (grew) {
            grew = pids.addAll(all.stream()
                    .filter(row -> pids.contains(row.parent()))
                    .map(row -> row.id().pid())
                    .toList());
        }
        return pids;
    }

    static long ticks(List<Row> rows) {
        return rows.stream().mapToLong(Row::cpuTicks).sum();
    }

    static Set<Long> pids(List<Row> rows) {
        return rows.stream().map(row -> row.id().pid()).collect(Collectors.toSet());
    }
}
