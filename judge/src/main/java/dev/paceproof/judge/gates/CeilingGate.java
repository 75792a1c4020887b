package dev.paceproof.judge.gates;

import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.spec.Ceilings;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.metrics.Metric;
import dev.paceproof.judge.pairs.SideLoad;
import dev.paceproof.judge.stats.Distribution;
import dev.paceproof.judge.stats.Summary;
import dev.paceproof.judge.verdict.CeilingCheck;
import dev.paceproof.judge.verdict.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.jspecify.annotations.Nullable;

/**
 * Holds both sides to the declared ceilings.
 *
 * <p>The p99 of a few dozen samples is nearly their maximum, so it is not compared with the ceiling. The samples over
 * the ceiling are counted, and tested against the 1% that a p99 allows.
 */
final class CeilingGate {
    private static final double SHARE_ALLOWED_OVER = 0.01;

    /** Strict, because each tier's ceilings are looked at again after every second pair. */
    private static final double BROKEN_LEVEL = 0.001;

    private static final double KEPT_LEVEL = 0.05;

    private CeilingGate() {}

    /** Nothing when no ceiling is declared. */
    static Optional<Gate> judge(Ceilings ceilings, SideLoad baseline, SideLoad candidate) {
        List<CeilingCheck> checks = new ArrayList<>();
        for (String tier : candidate.tierNames()) {
            Ceilings.Latency limits = ceilings.of(tier);
            BiConsumer<Metric, @Nullable Double> hold = (metric, limit) -> {
                if (limit != null) {
                    checks.add(new CeilingCheck(
                            metric.key().replace("_ms", "_p99_ms"),
                            tier,
                            limit,
                            tail(baseline.tier(tier).get(metric), limit),
                            tail(candidate.tier(tier).get(metric), limit)));
                }
            };
            hold.accept(Metric.TTFT_MS, limits.ttftP99Ms());
            hold.accept(Metric.ITL_MS, limits.itlP99Ms());
        }
        whole("memory_bytes", ceilings.memoryBytes(), baseline.peakMemoryBytes(), candidate.peakMemoryBytes())
                .ifPresent(checks::add);
        whole(
                        "gpu_memory_bytes",
                        ceilings.gpuMemoryBytes(),
                        baseline.peakGpuMemoryBytes(),
                        candidate.peakGpuMemoryBytes())
                .ifPresent(checks::add);
        whole("startup_ms", ceilings.startupMs(), median(baseline.startupMs()), median(candidate.startupMs()))
                .ifPresent(checks::add);
        return checks.isEmpty() ? Optional.empty() : Optional.of(gate(checks).with(checks));
    }

    private static Gate gate(List<CeilingCheck> checks) {
        String broken = describe(checks, CeilingCheck.State.BROKEN);
        String open = describe(checks, CeilingCheck.State.NOT_ESTABLISHED);
        if (!broken.isEmpty()) {
            return Gate.failed("The candidate breaks " + broken + ".", null);
        }
        return open.isEmpty()
                ? Gate.passed("The candidate keeps " + describe(checks, CeilingCheck.State.KEPT) + ".")
                : Gate.notRun("Not established, for too few samples: " + open + ".");
    }

    private static String describe(List<CeilingCheck> checks, CeilingCheck.State state) {
        return checks.stream()
                .filter(check -> check.candidate().state() == state)
                .map(check -> "the " + check.name().replaceAll("_(ms|bytes)$", "") + " ceiling of "
                        + amount(check, check.limit())
                        + (check.tier() == null
                                ? " (" + amount(check, check.candidate().value()) + ")"
                                : " in tier " + check.tier() + " ("
                                        + check.candidate().samplesOver() + " of "
                                        + check.candidate().samples() + " samples over it)")
                        + (check.baseline().state() == CeilingCheck.State.BROKEN
                                ? ", which the baseline breaks" + (state == CeilingCheck.State.BROKEN ? " too" : "")
                                : ""))
                .collect(joining("; "));
    }

    private static String amount(CeilingCheck check, @Nullable Double value) {
        if (value == null) {
            return "not measured";
        }
        return check.name().endsWith("_bytes") ? Format.bytes(value.longValue()) : Format.number(value) + " ms";
    }

    static CeilingCheck.Reading tail(Distribution samples, double limit) {
        int count = (int) Math.min(samples.count(), Integer.MAX_VALUE);
        if (count == 0) {
            return new CeilingCheck.Reading(CeilingCheck.State.NOT_ESTABLISHED, null, 0, 0);
        }
        int over = (int) Math.min(samples.countAbove(limit), count);
        BinomialDistribution atTheLimit = BinomialDistribution.of(count, SHARE_ALLOWED_OVER);
        CeilingCheck.State state = CeilingCheck.State.NOT_ESTABLISHED;
        if (atTheLimit.survivalProbability(over - 1) < BROKEN_LEVEL) {
            state = CeilingCheck.State.BROKEN;
        } else if (atTheLimit.cumulativeProbability(over) < KEPT_LEVEL) {
            state = CeilingCheck.State.KEPT;
        }
        return new CeilingCheck.Reading(state, samples.percentiles(99)[0], count, over);
    }

    private static Optional<CeilingCheck> whole(
            String name, @Nullable Number limit, @Nullable Number baseline, @Nullable Number candidate) {
        return Optional.ofNullable(limit)
                .map(Number::doubleValue)
                .map(most -> new CeilingCheck(name, null, most, single(baseline, most), single(candidate, most)));
    }

    private static CeilingCheck.Reading single(@Nullable Number value, double limit) {
        if (value == null) {
            return new CeilingCheck.Reading(CeilingCheck.State.NOT_ESTABLISHED, null, 0, 0);
        }
        boolean over = value.doubleValue() > limit;
        return new CeilingCheck.Reading(
                over ? CeilingCheck.State.BROKEN : CeilingCheck.State.KEPT, value.doubleValue(), 1, over ? 1 : 0);
    }

    private static @Nullable Double median(@Nullable Summary summary) {
        return summary == null ? null : summary.median();
    }
}
