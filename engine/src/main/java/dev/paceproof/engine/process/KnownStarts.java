package dev.paceproof.engine.process;

import java.util.HashMap;
import java.util.Map;

/**
 * When each listed pid's process started, so that a look need not read again the thousands that are older than a launch.
 *
 * <p>Linux hands out pids in a circle. An entry can therefore be trusted while the last pid handed out has not moved
 * past it. A whole circle cannot be seen that way, so everything is forgotten after a pause long enough for one.
 */
final class KnownStarts {
    private static final long LONGEST_PAUSE_NS = 3_000_000_000L;

    private final Map<Long, Long> starts = new HashMap<>();
    private long lastPid = -1;
    private long lastNs;

    /** Forgets the pids that may have been handed out since the last call; all of them if the last pid is unknown (-1). */
    void advance(long nowLastPid, long nowNs) {
        long from = lastPid;
        if (from < 0 || nowLastPid < 0 || nowNs - lastNs > LONGEST_PAUSE_NS) {
            starts.clear();
        } else if (from <= nowLastPid) {
            starts.keySet().removeIf(pid -> pid > from && pid <= nowLastPid);
        } else {
            starts.keySet().removeIf(pid -> pid > from || pid <= nowLastPid);
        }
        lastPid = nowLastPid;
        lastNs = nowNs;
    }

    void add(ProcessId id) {
        starts.put(id.pid(), id.start());
    }

    boolean startedBefore(long pid, long start) {
        return starts.getOrDefault(pid, Long.MAX_VALUE) < start;
    }
}
