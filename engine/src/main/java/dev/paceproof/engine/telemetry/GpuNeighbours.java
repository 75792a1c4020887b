package dev.paceproof.engine.telemetry;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Counts the other processes that compute on an engine's GPUs during its timed load.
 *
 * <p>In a container, the driver names processes by ids that mean nothing here, so the engine's cannot be picked out. Then
 * the others are those that were there before the engine started, and those that came after its timed load began.
 */
final class GpuNeighbours {
    private static final long EVERY_NS = 2_000_000_000;

    /** The device is empty where that is not known. */
    record User(long pid, String device) {}

    private final Supplier<List<User>> users;
    private final Set<Long> beforeStart;
    private @Nullable Set<Long> atBeginning;
    private int most;
    private int mostUnrelated;
    private @Nullable Thread sampling;

    /** For an engine that is launched, call this before it can have opened a device. */
    GpuNeighbours(Supplier<List<User>> users, boolean launched) {
        this.users = users;
        beforeStart = launched ? pids(users.get()) : Set.of();
    }

    void begin(Set<Long> own, Set<Long> unrelated) {
        sample(own, unrelated);
        sampling = Thread.ofPlatform().daemon().name("gpu-neighbours").start(() -> {
            LockSupport.parkNanos(EVERY_NS);
            while (!Thread.currentThread().isInterrupted()) {
                sample(own, unrelated);
                LockSupport.parkNanos(EVERY_NS);
            }
        });
    }

    void end(Set<Long> own, Set<Long> unrelated) {
        if (sampling != null) {
            sampling.interrupt();
        }
        sample(own, unrelated);
    }

    synchronized int most() {
        return most;
    }

    synchronized int mostUnrelated() {
        return mostUnrelated;
    }

    private synchronized void sample(Set<Long> own, Set<Long> unrelated) {
        List<User> now = users.get();
        Set<Long> first = requireNonNullElse(atBeginning, pids(now));
        atBeginning = first;
        Set<String> devices = now.stream()
                .filter(user -> own.contains(user.pid()))
                .map(User::device)
                .collect(Collectors.toSet());
        Set<Long> others = pids(now.stream()
                .filter(user -> !own.contains(user.pid()))
                .filter(user -> devices.isEmpty()
                        ? beforeStart.contains(user.pid())
                                || unrelated.contains(user.pid())
                                || !first.contains(user.pid())
                        : devices.contains(user.device()))
                .toList());
        most = Math.max(most, others.size());
        others.removeIf(pid -> !unrelated.contains(pid) && !beforeStart.contains(pid));
        mostUnrelated = Math.max(mostUnrelated, others.size());
    }

    private static Set<Long> pids(List<User> users) {
        return users.stream().map(User::pid).collect(Collectors.toCollection(HashSet::new));
    }
}
