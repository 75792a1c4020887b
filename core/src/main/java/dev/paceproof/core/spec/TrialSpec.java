package dev.paceproof.core.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trial of named sides, the first of which is the baseline.
 *
 * @param seed null until a run draws one
 */
public record TrialSpec(
        String name, @Nullable Long seed, List<Side> sides, Workload workload, Policy policy, Checks checks) {

    public Side side(String sideName) {
        return sides.stream()
                .filter(side -> side.name().equals(sideName))
                .findFirst()
                .orElseThrow();
    }
}
