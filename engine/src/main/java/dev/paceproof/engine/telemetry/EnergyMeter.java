package dev.paceproof.engine.telemetry;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.host.Gpus;
import dev.paceproof.evidence.identity.Energy;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds up the energy of one launch's timed spans: by NVML's counter where every device has one, and else by samples of power. */
public final class EnergyMeter {
    private static final long SAMPLE_NS = 250_000_000;

    /** A counter moves about ten times a second, and a reading of power is a mean over the last one. */
    private static final long SHORTEST_NS = 1_000_000_000;

    private static final int FEWEST_SAMPLES = 3;

    private final GpuWatch gpu;
    private final Supplier<Optional<Nvml>> nvml;
    private final Rapl rapl;
    private final LongSupplier nanoTime;
    private final DoubleSummaryStatistics watts = new DoubleSummaryStatistics();
    private Set<String> devices = Set.of();
    private OptionalDouble counterAtBegin = OptionalDouble.empty();
    private boolean counterFailed;
    private double countedJoules;
    private double cpuJoules;
    private long spanNs;
    private @Nullable Long beganNs;
    private @Nullable Thread sampling;

    EnergyMeter(GpuWatch gpu) {
        this(gpu, Nvml::ofThisHost, System::nanoTime);
    }

    EnergyMeter(GpuWatch gpu, Supplier<Optional<Nvml>> nvml, LongSupplier nanoTime) {
        this.gpu = gpu;
        this.nvml = nvml;
        this.nanoTime = nanoTime;
        rapl = new Rapl(gpu.gpus().root());
    }

    /** Whether anything on this host could measure it. */
    public static boolean isPossible(Gpus gpus) {
        return !gpus.inventory().isEmpty() || new Rapl(gpus.root()).works();
    }

    synchronized void begin() {
        end();
        if (spanNs == 0) {
            devices = gpu.sharesDevice() ? Set.of() : gpu.own();
        }
        if (devices.isEmpty() && !rapl.works()) {
            return;
        }
        counterAtBegin = counter();
        counterFailed |= counterAtBegin.isEmpty();
        double _ = rapl.advanceJoules();
        beganNs = nanoTime.getAsLong();
        sampling = Thread.ofPlatform().daemon().name("energy").start(() -> {
            LockSupport.parkNanos(SAMPLE_NS);
            while (!Thread.currentThread().isInterrupted()) {
                sample();
                LockSupport.parkNanos(SAMPLE_NS);
            }
        });
    }

    /** The driver is asked outside the lock, so that a slow answer cannot lengthen the span. */
    void sample() {
        boolean needsPower;
        synchronized (this) {
            needsPower = beganNs != null && counterFailed;
            cpuJoules += beganNs == null ? 0 : rapl.advanceJoules();
        }
        OptionalDouble power = needsPower ? power() : OptionalDouble.empty();
        synchronized (this) {
            if (beganNs != null && !Thread.currentThread().isInterrupted()) {
                power.ifPresent(watts);
            }
        }
    }

    synchronized void end() {
        if (beganNs == null) {
            return;
        }
        spanNs += nanoTime.getAsLong() - beganNs;
        beganNs = null;
        requireNonNull(sampling).interrupt();
        cpuJoules += rapl.advanceJoules();
        OptionalDouble now = counter();
        counterFailed |= now.isEmpty() || now.getAsDouble() < counterAtBegin.orElse(0);
        countedJoules += now.orElse(0) - counterAtBegin.orElse(0);
    }

    /** Null where nothing was measured. */
    synchronized @Nullable Energy energy() {
        end();
        if (spanNs < SHORTEST_NS) {
            return null;
        }
        boolean usesGpus = !gpu.gpus().inventory().isEmpty();
        Double cpu = rapl.works() ? Double.valueOf(cpuJoules) : null;
        // A device that the engine took up during the load was not metered.
        boolean metered = !devices.isEmpty() && devices.containsAll(gpu.own());
        if (metered && !counterFailed) {
            return new Energy(countedJoules, Energy.Source.NVML_COUNTER, cpu, true);
        }
        if (metered && watts.getCount() >= FEWEST_SAMPLES) {
            return new Energy(watts.getAverage() * spanNs / 1e9, Energy.Source.SAMPLED_POWER, cpu, true);
        }
        return cpu == null ? null : new Energy(null, null, cpu, usesGpus);
    }

    private OptionalDouble counter() {
        return sum(id -> id.startsWith("GPU-")
                ? nvml.get().map(library -> library.joules(id)).orElse(OptionalDouble.empty())
                : OptionalDouble.empty());
    }

    private OptionalDouble power() {
        if (devices.isEmpty()) {
            return OptionalDouble.empty();
        }
        String rows = gpu.gpus().askNvidia("--query-gpu=uuid,power.draw", "--format=csv,noheader,nounits");
        return sum(id -> id.startsWith("GPU-")
                ? Pattern.compile("(?m)^" + Pattern.quote(id) + ", (\\d{1,6}(?:\\.\\d+)?)\\s*$")
                        .matcher(rows)
                        .results()
                        .mapToDouble(row -> Double.parseDouble(row.group(1)))
                        .findFirst()
                : DrmCard.amdPowerW(gpu.gpus().root().resolve("sys/class/drm/" + id)));
    }

    /** Nothing unless every device has a figure. */
    private OptionalDouble sum(Function<String, OptionalDouble> figure) {
        List<OptionalDouble> each = devices.stream().map(figure).toList();
        return each.isEmpty() || each.stream().anyMatch(OptionalDouble::isEmpty)
                ? OptionalDouble.empty()
                : OptionalDouble.of(
                        each.stream().mapToDouble(OptionalDouble::orElseThrow).sum());
    }
}
