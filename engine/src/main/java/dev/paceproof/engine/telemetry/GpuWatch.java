package dev.paceproof.engine.telemetry;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.host.GpuClaim;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.evidence.identity.DeviceUse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The GPUs of one launch: which they are, their memory, and whether they are still there afterwards. Memory is counted
 * for whole devices, above what they held before, because drivers do not attribute it to processes inside a container.
 */
public final class GpuWatch {
    /** A desktop's own use moves by about this much. */
    private static final long DRAINED_WITHIN_BYTES = 256L << 20;

    private static final long DRAIN_PAUSE_NS = 50_000_000;

    private final Gpus gpus;
    private final List<GpuClaim> declared;
    private final Duration drainLimit;
    private final Optional<List<Gpus.Device>> atStart;
    private final Set<String> opened = new ConcurrentSkipListSet<>();

    /** What each device holds that is not the engine's: from before it started, and from others while it was paused. */
    private final Map<String, Long> othersBytes;

    private @Nullable Long peakBytes;
    private @Nullable Long undrainedBytes;
    private Optional<Map<String, Long>> whenPaused = Optional.empty();
    private boolean paused;
    private int unanswered;

    /** Call before the engine starts. With none declared, its devices are those that it is seen to open. */
    public GpuWatch(Gpus gpus, List<GpuClaim> declared, Duration drainLimit) {
        this.gpus = gpus;
        this.declared = declared;
        this.drainLimit = drainLimit;
        atStart = counted(gpus.read());
        othersBytes = new HashMap<>(atStart.map(GpuWatch::used).orElse(Map.of()));
    }

    /** The whole devices that are the engine's. Empty while that is not known. */
    Set<String> own() {
        return declared.isEmpty()
                ? Set.copyOf(opened)
                : declared.stream().map(GpuClaim::device).collect(Collectors.toSet());
    }

    /** Whether it has only a part of some device, whose meters then count its neighbours too. */
    boolean sharesDevice() {
        return declared.stream().anyMatch(claim -> claim.instance() != null);
    }

    Gpus gpus() {
        return gpus;
    }

    /** Whether a device, named as in a time series, may be the engine's. */
    boolean shows(String name) {
        return own().isEmpty()
                || gpus.inventory().stream()
                        .anyMatch(device -> own().contains(device.id())
                                && name.equals(
                                        device.isNvidia()
                                                ? "nvidia:" + device.index()
                                                : device.id().replace("card", "amd:")));
    }

    private boolean watches(String id) {
        return own().isEmpty() || own().contains(id);
    }

    synchronized void paused() {
        paused = true;
        whenPaused = counted(gpus.read()).map(GpuWatch::used);
    }

    synchronized void resuming() {
        whenPaused.ifPresent(then -> counted(gpus.read())
                .map(GpuWatch::used)
                .ifPresent(now -> othersBytes.replaceAll((id, bytes) ->
                        now.containsKey(id) && then.containsKey(id) ? bytes + now.get(id) - then.get(id) : bytes)));
        whenPaused = Optional.empty();
        paused = false;
    }

    /** Looks for the devices that these processes use, unless they were declared. */
    synchronized void identify(List<Long> pids) {
        if (declared.isEmpty() && !gpus.inventory().isEmpty()) {
            boolean wasUnknown = opened.isEmpty();
            if (opened.addAll(gpus.openedBy(pids)) && wasUnknown) {
                // The peak so far was the whole host's.
                peakBytes = null;
            }
        }
    }

    synchronized void sample() {
        if (!paused && !othersBytes.isEmpty()) {
            counted(gpus.glance())
                    .flatMap(this::heldBytes)
                    .ifPresent(bytes -> peakBytes = Math.max(bytes, requireNonNullElse(peakBytes, 0L)));
        }
    }

    /** Nothing where a device of the engine's does not say. */
    private Optional<Long> heldBytes(List<Gpus.Device> now) {
        Map<String, Long> used = used(now);
        used.keySet().removeIf(id -> !watches(id) || !othersBytes.containsKey(id));
        return used.isEmpty() || !used.keySet().containsAll(own())
                ? Optional.empty()
                : Optional.of(used.entrySet().stream()
                        .mapToLong(device ->
                                Math.max(0, device.getValue() - requireNonNull(othersBytes.get(device.getKey()))))
                        .sum());
    }

    synchronized @Nullable Long peakBytes() {
        return peakBytes;
    }

    int devicesBefore() {
        return present(atStart);
    }

    /** Waits until the memory is back where it began, or the limit has passed. Returns how many devices are not gone. */
    synchronized int drain() {
        long startNs = System.nanoTime();
        boolean interrupted = Thread.interrupted();
        Optional<List<Gpus.Device>> now = counted(gpus.read());
        while (now.flatMap(this::heldBytes).orElse(0L) > DRAINED_WITHIN_BYTES) {
            if (System.nanoTime() - startNs >= drainLimit.toNanos()) {
                undrainedBytes = now.flatMap(this::heldBytes).orElseThrow();
                break;
            }
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(DRAIN_PAUSE_NS);
            now = counted(gpus.read());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return present(now);
    }

    /** The judge holds this against the host's count, so a colleague's device and a silent driver take nothing from it. */
    private int present(Optional<List<Gpus.Device>> answering) {
        return (int) gpus.inventory().stream()
                .filter(device -> !watches(device.id())
                        || answering
                                .map(now ->
                                        now.stream().anyMatch(each -> each.id().equals(device.id())))
                                .orElse(true))
                .count();
    }

    /** Null on a host with no GPU. */
    synchronized @Nullable DeviceUse use() {
        return gpus.inventory().isEmpty()
                ? null
                : new DeviceUse(
                        declared.isEmpty()
                                ? List.copyOf(opened)
                                : declared.stream().map(GpuClaim::id).toList(),
                        !declared.isEmpty()
                                ? DeviceUse.KnownBy.DECLARED
                                : opened.isEmpty() ? DeviceUse.KnownBy.UNKNOWN : DeviceUse.KnownBy.OPENED,
                        undrainedBytes,
                        unanswered);
    }

    private Optional<List<Gpus.Device>> counted(Optional<List<Gpus.Device>> answer) {
        unanswered += answer.isEmpty() ? 1 : 0;
        return answer;
    }

    private static Map<String, Long> used(List<Gpus.Device> devices) {
        Map<String, Long> used = new HashMap<>();
        devices.forEach(
                device -> Optional.ofNullable(device.usedBytes()).ifPresent(bytes -> used.put(device.id(), bytes)));
        return used;
    }
}
