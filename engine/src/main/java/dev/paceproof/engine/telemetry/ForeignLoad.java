package dev.paceproof.engine.telemetry;

import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cores kept busy by anything but the engine and Paceproof: the host's CPU time, less theirs. */
final class ForeignLoad {
    private static final double TICK_NS = 1e7;
    /** The kernel counts in hundredths of a second, so over a shorter span rounding would pass for load. */
    private static final long SHORTEST_SPAN_NS = 250_000_000;

    record Reading(long timeNs, long hostTicks, long ownTicks) {}

    private long spanNs;
    private long foreignTicks;

    /**
     * User, nice, system and stolen time from {@code /proc/stat}. Interrupts are left out: under load they are mostly
     * the trial's own network traffic.
     */
    static OptionalLong hostTicks(String procStat) {
        String[] fields = procStat.lines().findFirst().orElse("").split(" +", -1);
        return fields.length < 9
                ? OptionalLong.empty()
                : OptionalLong.of(IntStream.of(1, 2, 3, 8)
                        .mapToLong(field -> Long.parseLong(fields[field]))
                        .sum());
    }

    /** Of a file that has {@link #hostTicks}. */
    static long stolenTicks(String procStat) {
        return Long.parseLong(procStat.lines().findFirst().orElseThrow().split(" +", -1)[8]);
    }

    void add(Reading begin, Reading end) {
        // Our own time shrinks when a process ends that none of ours collects. What it used is then unknown.
        if (end.ownTicks() >= begin.ownTicks()) {
            spanNs += end.timeNs() - begin.timeNs();
            foreignTicks += (end.hostTicks() - begin.hostTicks()) - (end.ownTicks() - begin.ownTicks());
        }
    }

    @Nullable
    Double cores() {
        return spanNs < SHORTEST_SPAN_NS ? null : Math.max(0, foreignTicks * TICK_NS / spanNs);
    }
}
