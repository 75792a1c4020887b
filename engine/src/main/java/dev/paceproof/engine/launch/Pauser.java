package dev.paceproof.engine.launch;

import dev.paceproof.engine.process.ProcessId;
import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.engine.process.ProcessTree;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pauses and continues one launch: a container through its service, and any other tree by signals. For one thread at a time. */
final class Pauser {
    private static final long TICK_MS = 10;

    private record Reading(long cpuTicks, long residentBytes) {}

    private final ProcessTable table;
    private final ProcessTree tree;
    private final Optional<Container> container;
    private @Nullable Reading whenPaused;

    Pauser(ProcessTable table, ProcessTree tree, Optional<Container> container) {
        this.table = table;
        this.tree = tree;
        this.container = container;
    }

    /** Returns why it could not be done, as a clause. */
    Optional<String> pause() {
        Optional<String> obstacle = container.isPresent()
                ? Optional.of("`" + container.get().program().getFileName()
                                + " pause` failed, as it does without root under cgroups version 1")
                        .filter(_ -> !container.get().pause())
                : tree.pause().stream()
                        .findFirst()
                        .map(member -> "its process " + member.pid() + " belongs to another user");
        whenPaused = read();
        return obstacle;
    }

    Engine.Pause resume() {
        Reading before = whenPaused;
        if (before == null) {
            return Engine.Pause.NONE;
        }
        whenPaused = null;
        Reading after;
        try {
            after = read();
        } finally {
            container.ifPresentOrElse(Container::resume, tree::resume);
        }
        // Nothing can thaw itself, so in a container's tree only the service's client has run.
        long cpuTicks = container.isPresent() ? 0 : Math.max(0, after.cpuTicks() - before.cpuTicks());
        return new Engine.Pause(
                cpuTicks * TICK_MS,
                before.residentBytes(),
                Math.max(0, before.residentBytes() - after.residentBytes()));
    }

    /** Elsewhere than on Linux there are no CPU times, and idle memory is compressed even when there is room. */
    private Reading read() {
        if (!ProcessTable.hasProcfs()) {
            return new Reading(0, 0);
        }
        long cpuTicks =
                tree.look().stream().mapToLong(ProcessTable.Row::cpuTicks).sum();
        return new Reading(
                cpuTicks,
                table.memory(tree.measured().stream().map(ProcessId::pid).toList()).stream()
                        .mapToLong(ProcessTable.Memory::residentBytes)
                        .sum());
    }
}
