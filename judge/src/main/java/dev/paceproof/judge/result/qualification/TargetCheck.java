package dev.paceproof.judge.result.qualification;

import dev.paceproof.evidence.json.FreeText;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One declared limit, held against what was measured.
 *
 * @param interval set for a target that is judged on paired launches: it is met or missed only when all of this is
 */
public record TargetCheck(
        Target.Unit unit,
        double limit,
        @Nullable Double value,
        @Nullable List<Double> interval,
        Status status,
        @FreeText String summary) {
    public enum Status {
        PASSED,
        FAILED,
        /** The interval reaches both sides of the limit. */
        UNDECIDED,
        NOT_RUN
    }

    public static TargetCheck ofValue(Target target, double limit, @Nullable Double value) {
        return of(
                target,
                limit,
                value,
                null,
                value == null ? Status.NOT_RUN : keeps(target, limit, value) ? Status.PASSED : Status.FAILED);
    }

    public static TargetCheck ofInterval(
            Target target, double limit, @Nullable Double value, @Nullable List<Double> interval) {
        long kept = interval == null
                ? 1
                : interval.stream().filter(end -> keeps(target, limit, end)).count();
        return of(
                target,
                limit,
                value,
                interval,
                value == null
                        ? Status.NOT_RUN
                        : kept == 2 ? Status.PASSED : kept == 0 ? Status.FAILED : Status.UNDECIDED);
    }

    private static boolean keeps(Target target, double limit, double value) {
        return target.floor() ? value >= limit : value <= limit;
    }

    private static TargetCheck of(
            Target target, double limit, @Nullable Double value, @Nullable List<Double> interval, Status status) {
        String measured = value == null
                ? " was not measured"
                : " is " + target.unit().amount(value)
                        + (interval == null
                                ? ""
                                : " (" + target.unit().amount(interval.getFirst()) + " to "
                                        + target.unit().amount(interval.getLast()) + ")");
        return new TargetCheck(
                target.unit(),
                limit,
                value,
                interval,
                status,
                Json.word(target) + measured
                        + (status == Status.UNDECIDED
                                ? ", which does not settle its limit of "
                                : status == Status.FAILED ? ", and misses its limit of " : ", against a limit of ")
                        + (target.floor() ? "at least " : "at most ")
                        + target.unit().amount(limit) + ".");
    }
}
