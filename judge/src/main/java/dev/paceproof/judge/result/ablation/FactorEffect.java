package dev.paceproof.judge.result.ablation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What moving one factor from one level to another does, over the screened variants that differ in nothing else.
 *
 * @param score 1 − time at {@code level} / time at {@code from}; null when no two correct variants match
 * @param interval null with fewer than four matches; it widens where the factor's effect depends on the others
 * @param incorrect how many of the {@code variants} with this level failed a gate
 */
public record FactorEffect(
        String factor,
        String level,
        String from,
        @Nullable Double score,
        @Nullable List<Double> interval,
        int matches,
        int variants,
        int incorrect) {}
