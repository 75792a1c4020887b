package dev.paceproof.judge.result.qualification;

import dev.paceproof.evidence.spec.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much more of something the candidate takes than the best reference, pair by pair.
 *
 * @param reference the median over its launches, as {@code candidate} is
 * @param change 0.1 is 10% more
 */
public record Cost(
        Target.Unit unit,
        double reference,
        double candidate,
        double change,
        @Nullable List<Double> interval,
        int pairs) {}
