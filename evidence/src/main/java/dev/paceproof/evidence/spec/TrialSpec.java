package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trial of named sides, the first of which is the baseline: the one that output is held to.
 *
 * @param seed null until a run draws one
 */
public record TrialSpec(
        String name,
        @Nullable Long seed,
        List<Side> sides,
        Workload workload,
        Policy policy,
        Checks checks,
        JobPlan plan) {

    /** A comparison. */
    public TrialSpec(
            String name, @Nullable Long seed, List<Side> sides, Workload workload, Policy policy, Checks checks) {
        this(name, seed, sides, workload, policy, checks, JobPlan.COMPARE);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static TrialSpec fromJson(TrialSpecJson json) {
        return json.spec();
    }

    @JsonValue
    TrialSpecJson toJson() {
        return TrialSpecJson.of(this);
    }

    public Side side(String sideName) {
        return sides.stream()
                .filter(side -> side.name().equals(sideName))
                .findFirst()
                .orElseThrow();
    }

    /** For code that serves one job, and so knows the kind of its plan. */
    public <P extends JobPlan> P plan(Class<P> kind) {
        return kind.cast(plan);
    }

    public String baselineName() {
        return sides.getFirst().name();
    }

    public TrialSpec withSides(List<Side> others) {
        return new TrialSpec(name, seed, List.copyOf(others), workload, policy, checks, plan);
    }

    public TrialSpec with(Workload other) {
        return new TrialSpec(name, seed, sides, other, policy, checks, plan);
    }

    public TrialSpec with(Policy other) {
        return new TrialSpec(name, seed, sides, workload, other, checks, plan);
    }

    public TrialSpec with(JobPlan other) {
        return new TrialSpec(name, seed, sides, workload, policy, checks, other);
    }

    public TrialSpec with(Checks other) {
        return new TrialSpec(name, seed, sides, workload, policy, other, plan);
    }

    /** Its sides, and those that its plan may add. */
    public List<Side> possibleSides() {
        return plan instanceof SearchPlan search
                ? Stream.concat(sides.stream(), search.sides().stream()).toList()
                : sides;
    }

    /** With every side changed, those of its plan too. */
    public TrialSpec withEachSide(UnaryOperator<Side> change) {
        return withSides(sides.stream().map(change).toList())
                .with(plan instanceof SearchPlan search ? search.withEachSide(change) : plan);
    }
}
