package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Telemetry;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.spec.Qualification;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.StartState;
import dev.paceproof.evidence.spec.Target;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.trial.Launch;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Judgement;
import dev.paceproof.judge.metrics.Latencies;
import dev.paceproof.judge.pairs.LaunchPair;
import dev.paceproof.judge.result.qualification.Cost;
import dev.paceproof.judge.result.qualification.TargetCheck;
import dev.paceproof.judge.stats.AnytimeInterval;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.SuiteFigures;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the figure that each declared target limits. */
record TargetChecks(TrialEvidence evidence, Speeds best, Judgement held) {
    SortedMap<Target, TargetCheck> all() {
        SortedMap<Target, Cost> costs = Costs.allOf(best);
        SortedMap<Target, TargetCheck> checks = new TreeMap<>();
        evidence.spec()
                .plan(Qualification.class)
                .targets()
                .forEach((target, limit) -> checks.put(target, check(target, limit, costs.get(target))));
        return checks;
    }

    private TargetCheck check(Target target, double limit, @Nullable Cost cost) {
        List<Launch> own = best.pairs().stream().map(LaunchPair::candidate).toList();
        Function<@Nullable Double, TargetCheck> plain = value -> TargetCheck.ofValue(target, limit, value);
        return switch (target) {
            case SPEEDUP ->
                TargetCheck.ofInterval(
                        target,
                        limit,
                        own.isEmpty() ? null : StrictMath.exp(best.logRatio()),
                        best.estimate().interval().map(AnytimeInterval::factors).orElse(null));
            case STARTUP_REGRESSION, MEMORY_REGRESSION, GPU_MEMORY_REGRESSION, TTFT_REGRESSION ->
                TargetCheck.ofInterval(
                        target, limit, cost == null ? null : cost.change(), cost == null ? null : cost.interval());
            case OUTPUT_TOKENS_PER_S -> plain.apply(Headlines.outputTokensPerS(own));
            case TTFT -> plain.apply(Summary.medianOf(requests(own, Phase.LOAD).map(Latencies::ttftMs)));
            case CHAT_LATENCY ->
                plain.apply(Summary.medianOf(requests(own, Phase.CHAT).map(Latencies::e2eMs)));
            case STARTUP ->
                plain.apply(Summary.medianOf(StartupFigures.comparable(best.pairs()).stream()
                        .map(pair -> Costs.observed(pair.candidate(), Observation::firstCompletedMs))));
            case COLD_STARTUP -> plain.apply(coldStartupMs());
            case UNLOAD ->
                plain.apply(
                        Summary.medianOf(own.stream().map(launch -> Costs.observed(launch, Observation::unloadMs))));
            case MEMORY -> plain.apply(highest(own, Telemetry::peakMemoryBytes));
            case GPU_MEMORY -> plain.apply(highest(own, Telemetry::peakGpuMemoryBytes));
            case QUALITY -> plain.apply(qualityShare(SuiteFigures::passed));
            case EXACT_MATCHES -> plain.apply(qualityShare(suite -> requireNonNullElse(suite.exactMatches(), 0)));
        };
    }

    private static Stream<RequestRecord> requests(List<Launch> launches, Phase phase) {
        return launches.stream().flatMap(launch -> launch.requests(phase).stream());
    }

    static @Nullable Double highest(List<Launch> launches, Function<Telemetry, @Nullable Long> bytes) {
        return launches.stream()
                .flatMap(launch -> Stream.ofNullable(Costs.peak(launch, bytes)))
                .max(Double::compare)
                .orElse(null);
    }

    /** Of the launches whose weights were seen to be cold, the median of the slowest class. */
    private @Nullable Double coldStartupMs() {
        return StartupFigures.classes(evidence).stream()
                .filter(each ->
                        each.side().equals(Side.CANDIDATE) && each.state().weights() == StartState.Weights.COLD)
                .flatMap(each -> Stream.ofNullable(each.firstCompletedResponseSeconds()))
                .map(seconds -> 1000 * seconds.median())
                .max(Double::compare)
                .orElse(null);
    }

    /** A task that could not run counts against the share. */
    private @Nullable Double qualityShare(ToIntFunction<SuiteFigures> count) {
        List<SuiteFigures> suites =
                SuiteTotals.figures(held.evidence().spec(), held.gates(), Suite.Kind.QUALITY).values().stream()
                        .filter(suite -> suite.baseline() != null)
                        .toList();
        return suites.isEmpty()
                ? null
                : suites.stream().mapToInt(count).sum()
                        / (double) suites.stream().mapToInt(SuiteFigures::total).sum();
    }
}
