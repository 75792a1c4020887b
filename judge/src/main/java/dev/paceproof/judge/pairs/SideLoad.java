package dev.paceproof.judge.pairs;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.trial.LaunchRecord;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.Purpose;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One side's timed load and resources, pooled over the pairs. */
public final class SideLoad {
    private final List<LaunchRecord> launches;
    /** A disturbance excuses no memory. */
    private final List<LaunchRecord> withSetAside;

    private final boolean launched;
    private final List<RequestRecord> requests;
    private final Set<String> tierNames =
            new TreeSet<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));

    // Measuring reads every chunk from the disk, so it waits for a ceiling or a result that needs it.
    private @Nullable Measures all;
    private final Map<String, Measures> tiers = new HashMap<>();

    public SideLoad(Side side, List<LaunchPair> pairs) {
        launched = side.launched();
        List<LaunchPair> timed = pairs.stream().filter(pair -> !pair.setAside()).toList();
        launches = timed.stream().map(pair -> pair.launch(side.name()).record()).toList();
        withSetAside =
                pairs.stream().map(pair -> pair.launch(side.name()).record()).toList();
        requests = timed.stream()
                .flatMap(pair -> pair.launch(side.name()).requests(Phase.LOAD).stream())
                .toList();
        requests.forEach(request -> tierNames.add(request.tier()));
    }

    public Measures all() {
        if (all == null) {
            all = Measures.of(requests.stream());
        }
        return all;
    }

    public Set<String> tierNames() {
        return tierNames;
    }

    public Measures tier(String name) {
        return tierNames.equals(Set.of(name))
                ? all()
                : tiers.computeIfAbsent(
                        name,
                        _ -> Measures.of(requests.stream()
                                .filter(request -> request.tier().equals(name))));
    }

    public Stream<PhaseRecord> phases() {
        return launches.stream().map(launch -> requireNonNull(launch.phases().get(Phase.LOAD)));
    }

    public Stream<Telemetry> telemetry() {
        return launches.stream().map(LaunchRecord::telemetry).filter(Objects::nonNull);
    }

    /** A launch that had to fill its compile cache is left out, unless there is no other and it was no screen. */
    public @Nullable Summary startupMs() {
        boolean allPriming =
                launches.stream().allMatch(launch -> launch.primedCache() && launch.purpose() != Purpose.SCREEN);
        Distribution times = new Distribution();
        launches.stream()
                .filter(launch -> launched && (allPriming || !launch.primedCache()))
                .forEachOrdered(launch -> times.add((double) launch.times().startupMs()));
        return times.summary();
    }

    public @Nullable Long peakMemoryBytes() {
        return peak(Telemetry::peakMemoryBytes);
    }

    public @Nullable Long peakGpuMemoryBytes() {
        return peak(Telemetry::peakGpuMemoryBytes);
    }

    private @Nullable Long peak(Function<Telemetry, @Nullable Long> bytes) {
        return withSetAside.stream()
                .map(LaunchRecord::telemetry)
                .filter(Objects::nonNull)
                .flatMap(launch -> Stream.ofNullable(bytes.apply(launch)))
                .max(Long::compare)
                .orElse(null);
    }
}
