package dev.paceproof.trial.launch;

import dev.paceproof.engine.host.Hosts;
import dev.paceproof.engine.launch.Engine;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Signs that two sides do not fit on the host together. That is the fault of neither, so each sign stops the run with no verdict. */
public final class Crowding {
    private static final int KILLED = 128 + 9;

    /** The system takes a few idle pages from a process even when there is room. */
    private static final long EVICTED_BYTES_EXCUSED = 32L << 20;

    private static final int EVICTED_ONE_PART_IN = 20;

    private final Supplier<OptionalLong> memoryKills;
    private final OptionalLong memoryKillsBefore;

    Crowding() {
        this(Hosts::outOfMemoryKills);
    }

    Crowding(Supplier<OptionalLong> memoryKills) {
        this.memoryKills = memoryKills;
        memoryKillsBefore = memoryKills.get();
    }

    /** An engine that must read its memory back in its own turn is slowed by the other side. */
    static void throwIfEvicted(String side, Engine.Pause pause) {
        if (pause.evictedBytes() > Math.max(EVICTED_BYTES_EXCUSED, pause.residentBytes() / EVICTED_ONE_PART_IN)) {
            throw error("while the " + side + " was paused, the system took " + Format.bytes(pause.evictedBytes())
                    + " of its " + Format.bytes(pause.residentBytes()) + " of memory away.");
        }
    }

    /** Where the host does not count such kills, any KILL is taken for one. */
    void throwIfKilledForMemory(String side, OptionalInt exitStatus) {
        boolean killed = memoryKillsBefore.isPresent()
                ? memoryKills.get().orElse(0) > memoryKillsBefore.getAsLong()
                : exitStatus.equals(OptionalInt.of(KILLED));
        if (killed) {
            throw error("the " + side + " failed after the system had killed a process for want of memory.");
        }
    }

    private static InputException error(String sign) {
        return new InputException(
                "The two sides do not fit on this host together: " + sign
                        + " Neither side is blamed. Give each less memory and ports of its own, or run without --interleave (policy.interleave).");
    }
}
