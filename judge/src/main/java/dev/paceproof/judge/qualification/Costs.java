package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.qualification.Cost;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.stats.Summary;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out how much more memory and time the candidate takes than a reference. */
final class Costs {
    private Costs() {}

    /** Those that could be measured, by the target that limits each. */
    static SortedMap<Target, Cost> allOf(Speeds speeds) {
        SortedMap<Target, Cost> costs = new TreeMap<>();
        of(
                        Target.Unit.MS,
                        StartupFigures.comparable(speeds.pairs()),
                        launch -> observed(launch, Observation::firstCompletedMs))
                .ifPresent(cost -> costs.put(Target.STARTUP_REGRESSION, cost));
        of(Target.Unit.BYTES, speeds.pairs(), launch -> peak(launch, Telemetry::peakMemoryBytes))
                .ifPresent(cost -> costs.put(Target.MEMORY_REGRESSION, cost));
        of(Target.Unit.BYTES, speeds.pairs(), launch -> peak(launch, Telemetry::peakGpuMemoryBytes))
                .ifPresent(cost -> costs.put(Target.GPU_MEMORY_REGRESSION, cost));
        of(
                        Target.Unit.MS,
                        speeds.pairs(),
                        launch -> Summary.medianOf(
                                launch.requests(Phase.LOAD).stream().map(Latencies::ttftMs)))
                .ifPresent(cost -> costs.put(Target.TTFT_REGRESSION, cost));
        return costs;
    }

    private static Optional<Cost> of(
            Target.Unit unit, List<LaunchPair> pairs, Function<Launch, @Nullable Double> figure) {
        double[] excess = Speeds.excess(pairs, figure);
        if (excess.length == 0) {
            return Optional.empty();
        }
        return Optional.of(new Cost(
                unit,
                requireNonNull(Summary.medianOf(pairs.stream().map(pair -> figure.apply(pair.baseline())))),
                requireNonNull(Summary.medianOf(pairs.stream().map(pair -> figure.apply(pair.candidate())))),
                StrictMath.expm1(AnytimeInterval.mean(excess)),
                AnytimeInterval.of(excess)
                        .map(interval -> List.of(StrictMath.expm1(interval.low()), StrictMath.expm1(interval.high())))
                        .orElse(null),
                excess.length));
    }

    static @Nullable Double observed(Launch launch, Function<Observation, @Nullable Double> figure) {
        Observation seen = launch.record().observation();
        return seen == null ? null : figure.apply(seen);
    }

    static @Nullable Double peak(Launch launch, Function<Telemetry, @Nullable Long> bytes) {
        Telemetry telemetry = launch.record().telemetry();
        Long peak = telemetry == null ? null : bytes.apply(telemetry);
        return peak == null ? null : peak.doubleValue();
    }
}
