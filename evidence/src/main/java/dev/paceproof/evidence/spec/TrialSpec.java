package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trial of named sides, the first of which is the baseline: the one that output is held to.
 *
 * @param seed null until a run draws one
 * @param ablation set for an ablation alone, as {@code qualification} is for a qualification
 */
public record TrialSpec(
        String name,
        @Nullable Long seed,
        List<Side> sides,
        Workload workload,
        Policy policy,
        Checks checks,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Ablation ablation,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Qualification qualification) {
    public TrialSpec(
            String name, @Nullable Long seed, List<Side> sides, Workload workload, Policy policy, Checks checks) {
        this(name, seed, sides, workload, policy, checks, null, null);
    }

    public Side side(String sideName) {
        return sides.stream()
                .filter(side -> side.name().equals(sideName))
                .findFirst()
                .orElseThrow();
    }

    public @Nullable Round round() {
        return ablation == null ? null : ablation.round();
    }

    public String baselineName() {
        return sides.getFirst().name();
    }

    public TrialSpec withSides(List<Side> others) {
        return new TrialSpec(name, seed, List.copyOf(others), workload, policy, checks, ablation, qualification);
    }

    public TrialSpec with(Ablation plan) {
        return new TrialSpec(name, seed, sides, workload, policy, checks, plan, null);
    }

    public TrialSpec with(Qualification plan) {
        return new TrialSpec(name, seed, sides, workload, policy, checks, null, plan);
    }
}
