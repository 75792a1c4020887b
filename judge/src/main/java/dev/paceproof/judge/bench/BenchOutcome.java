package dev.paceproof.judge.bench;

import dev.paceproof.evidence.bench.BenchSpec;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.judge.metrics.Measures;
import dev.paceproof.judge.result.BenchResult;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bench's result with what a report needs besides.
 *
 * @param curves null for a sweep, and when nothing was measured
 */
public record BenchOutcome(
        RunHeader header,
        BenchSpec spec,
        BenchResult result,
        @Nullable Curves curves) {
    /** The whole distributions by tier, and the output over time. */
    public record Curves(Map<String, Measures> tiers, TokenTimeline timeline) {}
}
